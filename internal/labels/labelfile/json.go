package labelfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

var jsonStart = regexp.MustCompile(`\A\s*(\[\s*["{\]]|\{\s*")`)

const maxDepth = 32

// jsonReader gives JSON the tree that YAML has, for the sake of its line numbers.
type jsonReader struct {
	*json.Decoder
	text         string
	offset, line int
}

// readJSON reads one value, or one a line.
func (f *File) readJSON(text string) error {
	r := &jsonReader{Decoder: json.NewDecoder(strings.NewReader(text)), text: text, line: 1}
	r.UseNumber()
	for strings.TrimSpace(text[r.offset:]) != "" {
		n, err := r.node(0)
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return fmt.Errorf("line %d: it is not valid JSON: %w", r.line, err)
		}
		if err := f.readTree(n); err != nil {
			return err
		}
	}
	return nil
}

func (r *jsonReader) next() (json.Token, error) {
	token, err := r.Token()
	end := int(r.InputOffset())
	r.line, r.offset = r.line+strings.Count(r.text[r.offset:end], "\n"), end
	return token, err
}

func (r *jsonReader) node(depth int) (*yaml.Node, error) {
	token, err := r.next()
	if err != nil {
		return nil, err
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch token {
	case nil:
		return n, nil
	case json.Delim('['):
		n.Kind = yaml.SequenceNode
	case json.Delim('{'):
		n.Kind = yaml.MappingNode
	default:
		n.Value = fmt.Sprint(token)
		return n, nil
	}
	if depth == maxDepth {
		return nil, fmt.Errorf("it is nested more than %d deep", maxDepth)
	}
	for r.More() {
		item, err := r.node(depth + 1)
		if err != nil {
			return nil, err
		}
		n.Content = append(n.Content, item)
	}
	_, err = r.next()
	return n, err
}
