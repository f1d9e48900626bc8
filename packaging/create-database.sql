-- Run once, as a PostgreSQL superuser. It makes the database for the systemd units, with two ordinary roles that are
-- named after their system users: `refdex` owns the index, and `refdex-api` can only read it.

CREATE ROLE refdex LOGIN;
CREATE ROLE "refdex-api" LOGIN;
CREATE DATABASE refdex OWNER refdex ENCODING 'UTF8' LOCALE 'C' TEMPLATE template0;
REVOKE ALL ON DATABASE refdex FROM PUBLIC;
GRANT CONNECT ON DATABASE refdex TO "refdex-api";

\connect refdex
-- These cover the schema that the first run makes, and one that a restore brings.
ALTER DEFAULT PRIVILEGES FOR ROLE refdex GRANT USAGE ON SCHEMAS TO "refdex-api";
ALTER DEFAULT PRIVILEGES FOR ROLE refdex GRANT SELECT ON TABLES TO "refdex-api";
