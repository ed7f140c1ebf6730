package cli

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"

	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/study"
)

func saveStudy(c call, s *assayv1.Study, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, file := range s.GetFiles() {
		if err := download(c, s, file, dir); err != nil {
			return err
		}
	}
	return dropOlderParts(s, dir)
}

// download leaves the whole file, or none.
func download(c call, s *assayv1.Study, file *assayv1.StudyFile, dir string) error {
	path := filepath.Join(dir, filepath.Base(file.GetName()))
	f, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	for n := int64(0); n < study.Pieces(file) && err == nil; n++ {
		var piece *assayv1.FilePiece
		if piece, err = c.GetStudyFile(c.ctx, &assayv1.StudyFileRequest{Id: s.GetId(), Run: s.GetRun(), Name: file.GetName(), Piece: n}); err == nil {
			_, err = f.Write(piece.GetData())
		}
	}
	if err = errors.Join(err, f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), path)
}

var partName = regexp.MustCompile(`^([a-z]+)-\d{5}\.parquet$`)

// dropOlderParts deletes what is left of a longer table that the study's has
// overwritten, since a reader of nodes-*.parquet would take it for more rows.
func dropOlderParts(s *assayv1.Study, dir string) error {
	written, tables := map[string]bool{}, map[string]bool{}
	for _, file := range s.GetFiles() {
		if part := partName.FindStringSubmatch(file.GetName()); part != nil {
			written[part[0]], tables[part[1]] = true, true
		}
	}
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if part := partName.FindStringSubmatch(entry.Name()); part != nil && tables[part[1]] && !written[part[0]] {
			err = errors.Join(err, os.Remove(filepath.Join(dir, part[0])))
		}
	}
	return err
}
