-- A regular expression for a phrase as whole words, in any spelling and with the usual endings of the language.
-- Group 1 is the phrase without the characters around it.
--   SELECT title FROM articles WHERE regexp_matches(text, phrase_pattern('نەوت', 'ckb'))   -- oil
CREATE MACRO phrase_pattern(phrase, code) AS
    '(?i)(?:^|' || pattern_piece('edge_' || code) || ')('
    || array_to_string(
        [
            array_to_string(
                [letter_pattern(letter) FOR letter IN regexp_extract_all(word, '[لڵ][اآأإ]|.')],
                pattern_piece('within_word')
            )
            FOR word IN regexp_split_to_array(
                regexp_replace(regexp_replace(regexp_replace(
                    phrase, pattern_piece('silent'), '', 'g'), pattern_piece('lam_alef'), 'لا', 'g'), 'و+', 'و', 'g'
                ),
                pattern_piece('parting')
            )
            IF word <> ''
        ],
        pattern_piece('between_words')
    )
    || pattern_piece('endings_' || code) || pattern_piece('silent') || '*)(?:$|' || pattern_piece('edge_' || code) || ')';
