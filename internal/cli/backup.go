package cli

import (
	"github.com/spf13/cobra"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

const onServer = "\nWith --server, DIR is a name within the server's folder for backups."

func (a *app) backup() *cobra.Command {
	req := new(assayv1.BackupRequest)
	cmd := &cobra.Command{
		Use: "backup DIR", Short: "Copy what no scan can rebuild, and on request the shards", Args: cobra.ExactArgs(1),
		Long:    "Copy what no scan can rebuild into a new folder, or bring an earlier backup up to date." + onServer,
		Example: "  assay backup /mnt/backups/assay --shards",
		RunE: a.submitting(func(c call) (err error) {
			if req.Backup, err = a.place(c.args[0]); err != nil {
				return err
			}
			job, err := c.SubmitBackup(c.ctx, req)
			return a.finish(c, job, err)
		}),
	}
	cmd.Flags().BoolVar(&req.Shards, "shards", false, "also copy the graph's tables, so that a replay needs no blocks")
	fromEnvironment(cmd, "shards", "ASSAY_BACKUP_SHARDS") // ASSAY_SHARDS is a scan's number
	return detachable(cmd)
}

func (a *app) restore() *cobra.Command {
	req := new(assayv1.RestoreRequest)
	cmd := &cobra.Command{
		Use: "restore DIR", Short: "Put a backup back", Args: cobra.ExactArgs(1),
		Long:    "Put back what the store lacks. A store with no graph gets the backup's, from its tables or else from the blocks." + onServer,
		Example: "  assay restore /mnt/backups/assay",
		RunE: a.submitting(func(c call) (err error) {
			if req.Backup, err = a.place(c.args[0]); err != nil {
				return err
			}
			job, err := c.SubmitRestore(c.ctx, req)
			return a.finish(c, job, err)
		}),
	}
	cmd.Flags().BoolVar(&req.Replace, "replace", false, "also replace what the store has")
	return detachable(cmd)
}
