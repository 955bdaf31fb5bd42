-- How far beyond chance it is that `excess` more than the `expected` of an entity's `present` articles are among the
-- `inside` ones of `total`. It is the root of Dunning's log-likelihood ratio, and reads as standard deviations.
-- A plain z would put a name that has two articles in all above one that shares two hundred.
CREATE MACRO surprise(excess, expected, present, inside, total) AS if(excess > 1e-9, sqrt(2 * greatest(0,
    deviance(expected, excess) + deviance(present - expected, -excess)
    + deviance(inside - expected, -excess) + deviance(total - present - inside + expected, excess)
)), 0);
