// Package export tests `assay export`, and reads its tables with DuckDB.
package export
