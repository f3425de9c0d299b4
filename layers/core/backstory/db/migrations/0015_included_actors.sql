-- The actors that a bound key may name in `include`.
ALTER TABLE backstory.api_keys ADD COLUMN may_include text[] NOT NULL DEFAULT '{}';
ALTER TABLE backstory.api_keys ALTER may_include SET STATISTICS 0;
