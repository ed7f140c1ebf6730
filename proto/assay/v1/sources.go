package assayv1

import (
	"regexp"

	"google.golang.org/protobuf/proto"
)

// suspectSource matches a URL with more than a host, and a login before a host.
var suspectSource = regexp.MustCompile(`(?s)://.*[/?#].|:.*@`)

// withoutLogin hides a source in which a caller may have typed a node's password.
func withoutLogin(source string) string {
	if suspectSource.MatchString(source) {
		return "(withheld)"
	}
	return source
}

// Redacted is the request for the audit log.
func (r *ScanRequest) Redacted() proto.Message {
	logged := proto.CloneOf(r)
	logged.Source = withoutLogin(r.GetSource())
	return logged
}

// Redacted is the request for the audit log.
func (r *ReplayRequest) Redacted() proto.Message {
	logged := proto.CloneOf(r)
	logged.Source = withoutLogin(r.GetSource())
	return logged
}
