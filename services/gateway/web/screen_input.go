package web

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"github.com/assay-btc/assay/internal/prices"
	"github.com/assay-btc/assay/internal/sheet"
	"github.com/assay-btc/assay/internal/subjects"
	"github.com/assay-btc/assay/internal/words"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
)

// Limits on one screening in the browser.
const maxScreenBytes, maxScreenSubjects = 16 << 20, 100_000

var errScreenSize = invalid("That is over the limit of %d MiB. Split it, or use `assay screen --file`.", maxScreenBytes>>20)

// readUpload parses a multipart form in memory, so that nobody's list is left on the disk.
func (r *request) readUpload(w http.ResponseWriter, limit int64) error {
	limit += 1 << 12 // the other fields
	if r.ContentLength > limit {
		r.Form = r.URL.Query() // or else asking for a field would read the body
		return errScreenSize
	}
	r.Body = http.MaxBytesReader(w, r.Body, limit)
	err := r.ParseMultipartForm(limit)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return errScreenSize
	} else if err != nil {
		return invalid("The form cannot be read: %v.", err)
	}
	return nil
}

// postedSubjects gives what was pasted, and then what the file has.
func (r *request) postedSubjects(w http.ResponseWriter) (all, warnings []string, err error) {
	if err := r.readUpload(w, maxScreenBytes); err != nil {
		return nil, nil, err
	}
	add := func(name string, data []byte) error {
		listed, skipped, err := subjects.Parse(data)
		if err != nil {
			return invalid("%s: %v", name, err)
		}
		if all = append(all, listed...); len(skipped) > 0 {
			warnings = append(warnings, subjects.SkippedNote(name, "screened", skipped))
		}
		return nil
	}
	if all = splitSubjects(r.text("subjects")); slices.ContainsFunc(all, isNoSubject) { // a table, with its header
		all = nil
		if err := add("What was pasted", []byte(r.FormValue("subjects"))); err != nil {
			return nil, nil, err
		}
	}
	file, header, err := r.FormFile("file")
	if errors.Is(err, http.ErrMissingFile) {
		return all, warnings, nil
	} else if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	if err == nil {
		err = add("The file "+strings.ToValidUTF8(header.Filename, "\ufffd"), data)
	}
	return all, warnings, err
}

func splitSubjects(text string) []string {
	return strings.FieldsFunc(strings.ToValidUTF8(text, "\ufffd"), func(r rune) bool { return unicode.IsSpace(r) || r == ',' || r == ';' })
}

func isNoSubject(word string) bool { return !sheet.LooksLikeAddress(word) }

func (r *request) screenRequest(count int) (*assayv1.ScreenRequest, error) {
	switch {
	case count == 0:
		return nil, invalid("Paste addresses or deposits, or choose a file of them.")
	case count > maxScreenSubjects:
		return nil, invalid("That is %s subjects, and the limit is %s. Split them, or use `assay screen --file`.", words.Count(int64(count)), words.Count(maxScreenSubjects))
	}
	hops, err := r.number("hops")
	if err == nil && hops == 0 && r.text("hops") != "" {
		err = invalid("Hops must be at least 1.")
	}
	since, errSince := r.periodEnd("since", false)
	until, errUntil := r.periodEnd("until", true)
	return &assayv1.ScreenRequest{Hops: int32(hops), Since: since, Until: until}, cmp.Or(err, errSince, errUntil)
}

func (r *request) periodEnd(field string, last bool) (int64, error) {
	if r.text(field) == "" {
		return 0, nil
	}
	unix, err := prices.ParseBound(r.text(field), last)
	if err != nil {
		return 0, invalid("%v", err)
	}
	return unix, nil
}

// packSubjects spells any texts so that a hidden field gives them back unchanged.
func packSubjects(all []string) string {
	var packed strings.Builder
	text := base64.NewEncoder(base64.RawURLEncoding, &packed)
	_ = cmp.Or(json.NewEncoder(text).Encode(all), text.Close()) // neither fails on texts in memory
	return packed.String()
}

func unpackSubjects(packed string) (all []string, err error) {
	if err := json.NewDecoder(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(packed))).Decode(&all); err != nil {
		return nil, invalid("The list cannot be read. Screen it again.")
	}
	return all, nil
}
