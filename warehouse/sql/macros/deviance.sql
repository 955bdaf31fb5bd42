-- One cell's part of a log-likelihood ratio, when it holds `excess` more than `expected`.
CREATE MACRO deviance(expected, excess) AS
    if(expected > 0 AND expected + excess > 0, (expected + excess) * ln(1 + excess / expected), 0);
