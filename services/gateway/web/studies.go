package web

import (
	"cmp"
	"mime"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/assay-btc/assay/internal/rpc"
	"github.com/assay-btc/assay/internal/summary"
	assayv1 "github.com/assay-btc/assay/proto/assay/v1"
	"github.com/assay-btc/assay/services/trainer/study"
)

func (a *app) studyRoutes() {
	a.page("GET /studies", "studies", func(r *request) (page, error) {
		list, err := r.api.ListStudies(r.ctx, &assayv1.ListStudiesRequest{})
		return studiesPage("Studies", struct {
			Studies []*assayv1.Study
			Analyst bool
		}{list.GetStudies(), r.may(rpc.Analyst)}), err
	})
	a.page("GET /studies/{id}", "study", loadStudy)
	a.handle("GET /studies/{id}/files/{name}", sendStudyFile)
	a.action("POST /studies", submitStudy)
}

func studiesPage(title string, data any) page {
	return page{Title: title, Area: "Studies", Styles: []string{"models.css", "operate.css"}, Data: data}
}

type studyView struct {
	*assayv1.Study
	Parts []summary.Part
	// Plots are the figures' names, without an extension.
	Plots  []string
	Tables []*assayv1.StudyFile
}

func loadStudy(r *request) (page, error) {
	s, err := r.api.GetStudy(r.ctx, &assayv1.StudyName{Id: r.PathValue("id")})
	v := studyView{Study: s, Parts: summary.Study(s)}
	for _, file := range s.GetFiles() {
		if name, ok := strings.CutSuffix(file.GetName(), ".svg"); ok {
			v.Plots = append(v.Plots, name)
		} else if path.Ext(file.GetName()) != ".png" {
			v.Tables = append(v.Tables, file)
		}
	}
	return studiesPage("Study of "+s.GetRequest().GetKind(), v), err
}

// submitStudy has the command line's seed, so that both make the same study.
func submitStudy(r *request) (_ string, err error) {
	req := &assayv1.StudyRequest{Seed: 1, Starts: listed(r.text("starts")), Settings: map[string]string{}}
	kind, of, _ := strings.Cut(r.text("kind"), ":")
	if req.Kind = kind; of != "" {
		req.Settings["of"] = of
	}
	for _, setting := range listed(r.text("settings")) {
		name, value, ok := strings.Cut(setting, "=")
		if !ok {
			return "", invalid("Write each setting as name=value, not as %.40q.", setting)
		}
		req.Settings[name] = value
	}
	if req.From, req.To, err = r.heights(); err != nil {
		return "", err
	}
	return toJob(r.api.SubmitStudy(r.ctx, req))
}

// listed splits at white space, commas and semicolons, but keeps a list that is a setting's value whole.
func listed(text string) (items []string) {
	for _, item := range strings.Fields(strings.NewReplacer(",", " ", ";", " ").Replace(text)) {
		if last := len(items) - 1; last >= 0 && strings.Contains(items[last], "=") && !strings.Contains(item, "=") {
			items[last] += "," + item
		} else {
			items = append(items, item)
		}
	}
	return items
}

// studyFileTypes has all that a browser may be told a study's file is. Any other is mere bytes.
var studyFileTypes = map[string]string{".svg": "image/svg+xml", ".png": "image/png", ".csv": "text/csv; charset=utf-8"}

func sendStudyFile(w http.ResponseWriter, r *request) error {
	s, err := r.api.GetStudy(r.ctx, &assayv1.StudyName{Id: r.PathValue("id")})
	if err != nil {
		return err
	}
	i := slices.IndexFunc(s.GetFiles(), func(f *assayv1.StudyFile) bool { return f.GetName() == r.PathValue("name") })
	if i < 0 {
		return status.Error(codes.NotFound, "the study has no such file")
	}
	file := s.GetFiles()[i]
	for n := range study.Pieces(file) {
		piece, err := r.api.GetStudyFile(r.ctx, &assayv1.StudyFileRequest{Id: s.GetId(), Run: s.GetRun(), Name: file.GetName(), Piece: n})
		if n == 0 && err != nil {
			return err
		}
		if n == 0 {
			describeStudyFile(w.Header(), file)
		}
		if _, gone := w.Write(piece.GetData()); err != nil || gone != nil {
			panic(http.ErrAbortHandler) // so that the browser keeps no part for the whole
		}
	}
	return nil
}

func describeStudyFile(h http.Header, file *assayv1.StudyFile) {
	kind, how := cmp.Or(studyFileTypes[path.Ext(file.GetName())], "application/octet-stream"), "attachment"
	if strings.HasPrefix(kind, "image/") {
		how = "inline"
	}
	h.Set("Content-Type", kind)
	h.Set("Content-Length", strconv.FormatInt(file.GetSize(), 10))
	h.Set("Content-Disposition", mime.FormatMediaType(how, map[string]string{"filename": path.Base(file.GetName())}))
	// A figure that is opened by itself has its styles, and can run or fetch nothing.
	h.Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'; sandbox")
}
