CREATE VIEW findings AS
SELECT v.game, v.version, f.* EXCLUDE (run), a.reason AS accepted, r.formula, v.series
FROM store.findings f
JOIN store.runs r USING (run)
JOIN versions v USING (game, snapshot)
LEFT JOIN store.accepted a ON a.run = f.run AND a.unit_id = f.unit_id;

CREATE VIEW cost_terms AS
SELECT v.game, v.version, r.formula, t.* EXCLUDE (run)
FROM store.cost_terms t
JOIN store.runs r USING (run)
JOIN versions v USING (game, snapshot);

CREATE VIEW mispriced AS
SELECT findings.*
FROM findings SEMI JOIN store.selected USING (game, version, formula)
WHERE verdict IN ('underpriced', 'overpriced');

CREATE VIEW discrepancies AS
WITH audited AS (
    SELECT game, series, r.formula, version, date,
        row_number() OVER (PARTITION BY game, series, r.formula ORDER BY position) AS step,
        count(*) OVER (PARTITION BY game, series, r.formula) AS steps
    FROM versions JOIN store.runs r USING (game, snapshot)
    WHERE position IS NOT NULL
),
flagged AS (
    -- Within an unbroken spell of one verdict, `step` and the row number rise together.
    SELECT *, step - row_number() OVER (
        PARTITION BY game, series, formula, thread, verdict ORDER BY step
    ) AS spell
    FROM findings
    JOIN audited USING (game, series, formula, version)
    JOIN store.threads USING (game, version, unit_id)
    WHERE verdict IN ('underpriced', 'overpriced')
)
SELECT game, series, formula,
    arg_max(unit_id, step) AS unit_id,
    arg_max(faction, step) AS faction,
    arg_max(unit, step) AS unit,
    verdict,
    arg_min(version, step) AS first_version,
    arg_max(version, step) AS last_version,
    min(date) AS first_date,
    max(date) AS last_date,
    count(*) AS versions,
    max(step) = max(steps) AS open,
    arg_max(delta, step) AS delta
FROM flagged
GROUP BY game, series, formula, thread, verdict, spell;

COMMENT ON VIEW mispriced IS 'The flagged findings of each game''s last `audit run`, else of its defaults';
COMMENT ON VIEW discrepancies IS 'Each unbroken spell that a unit spent flagged, within a series';
COMMENT ON COLUMN findings.accepted IS 'Why the discrepancy was accepted, while that holds';
COMMENT ON COLUMN discrepancies.first_version IS 'The version in which the spell began';
COMMENT ON COLUMN discrepancies.last_version IS 'The last version in which it held';
COMMENT ON COLUMN discrepancies.first_date IS 'The date of `first_version`';
COMMENT ON COLUMN discrepancies.last_date IS 'The date of `last_version`';
COMMENT ON COLUMN discrepancies.versions IS 'How many audited versions it lasted';
COMMENT ON COLUMN discrepancies.open IS 'Whether it holds in the newest audited version of the series';
COMMENT ON COLUMN discrepancies.delta IS '`published` minus `expected` in `last_version`';
