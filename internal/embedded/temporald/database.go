package temporald

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"go.temporal.io/server/common/config"
	"go.temporal.io/server/common/log"
	"go.temporal.io/server/common/metrics"
	"go.temporal.io/server/common/persistence/sql"
	"go.temporal.io/server/common/persistence/sql/sqlplugin"
	driver "go.temporal.io/server/common/persistence/sql/sqlplugin/sqlite"
	"go.temporal.io/server/common/resolver"
	"go.temporal.io/server/schema/sqlite"
	"google.golang.org/protobuf/types/known/durationpb"
)

const (
	databaseName = "temporal.db"
	// retention is how long a finished workflow stays on record.
	retention = 30 * 24 * time.Hour
)

// openDatabase returns the settings of the database in dir, which then has its schema and namespace.
func openDatabase(dir string) (*config.SQL, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	path, err := filepath.Abs(filepath.Join(dir, databaseName))
	if err != nil {
		return nil, err
	}
	cfg := &config.SQL{
		PluginName: driver.PluginName,
		// Temporal puts this into a file: URI as it is.
		DatabaseName: (&url.URL{Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).EscapedPath(),
		// One connection serves everything, which is what lets create span a transaction.
		MaxConns: 1,
		ConnectAttributes: map[string]string{
			"mode":         "rwc",
			"journal_mode": "wal",
			"synchronous":  "normal",
			// Temporal keeps a connection for each set of attributes until the process ends.
			// SQLite ignores this one, which keeps a second Start off a file that has been replaced.
			"assay_start": "'" + rand.Text() + "'",
		},
	}
	db, err := sql.NewSQLAdminDB(sqlplugin.DbKindUnknown, cfg, resolver.NewNoopResolver(),
		log.NewNoopLogger(), metrics.NoopMetricsHandler)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", databaseName, err)
	}
	defer db.Close()
	if err := ensureSchema(db, cfg); err != nil {
		return nil, fmt.Errorf("open %s: %w", databaseName, err)
	}
	return cfg, nil
}

// schemaVersion numbers the database's format: Temporal's schemas for history and for visibility.
const schemaVersion = sqlite.Version + "/" + sqlite.VisibilityVersion

func ensureSchema(db sqlplugin.AdminDB, cfg *config.SQL) error {
	tables, err := db.ListTables(databaseName)
	if err != nil {
		return err
	}
	if len(tables) == 0 {
		return create(db, cfg)
	}
	version, err := db.ReadSchemaVersion(databaseName)
	if err == nil && version != schemaVersion {
		err = fmt.Errorf("it has schema %s, and this Assay reads %s", version, schemaVersion)
	}
	return err
}

// create fills an empty database in one transaction, so a crash leaves it complete or empty.
func create(db sqlplugin.AdminDB, cfg *config.SQL) error {
	namespace, err := sqlite.NewNamespaceConfig(clusterName, Namespace, false, nil)
	if err != nil {
		return err
	}
	namespace.Detail.Config.Retention = durationpb.New(retention)
	for _, step := range []func() error{
		func() error { return db.Exec("BEGIN IMMEDIATE") },
		func() error { return sqlite.SetupSchemaOnDB(db) },
		func() error { return sqlite.CreateNamespaces(cfg, namespace) },
		db.CreateSchemaVersionTables,
		func() error { return db.UpdateSchemaVersion(databaseName, schemaVersion, schemaVersion) },
		func() error { return db.Exec("COMMIT") },
	} {
		if err := step(); err != nil {
			return errors.Join(err, db.Exec("ROLLBACK"))
		}
	}
	return nil
}
