-- Fills, indexes, groups and thins a table in memory.
CREATE TABLE records (id INTEGER PRIMARY KEY, name TEXT, body TEXT);
WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 200000)
INSERT INTO records SELECT n, 'item ' || (n * 7919 % 100003), printf('%.*c', n % 300, 'x') FROM numbers;
CREATE INDEX by_name ON records (name);
SELECT sum(length(joined)) FROM (SELECT group_concat(upper(body)) AS joined FROM records GROUP BY name);
DELETE FROM records WHERE id % 3 = 0;
SELECT count(DISTINCT name || body) FROM records;
