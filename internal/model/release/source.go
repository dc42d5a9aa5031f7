package release

import (
	"regexp"
	"strings"
)

// Source is where a series of own images is published: ssm:PARAMETER, or OWNER/NAME with * for any text.
// It may have the placeholders {kubernetes} and {arch}.
type Source string

var sourceForm = regexp.MustCompile(`^(?:ssm:[\w./:{}-]{1,1000}|(?:self|\d{12})/[\w .()\[\]/'@*?{}-]{1,200})$`)

// ParseSource reads a source as people type it.
func ParseSource(text string) (Source, bool) {
	for _, keyword := range []string{"ssm:", "self/"} {
		if len(text) >= len(keyword) && strings.EqualFold(text[:len(keyword)], keyword) {
			text = keyword + strings.TrimSpace(text[len(keyword):])
		}
	}
	source := Source(text)
	return source, sourceForm.MatchString(text) && !strings.ContainsAny(string(source.For("", "")), "{}")
}

// For fills the placeholders in.
func (s Source) For(kubernetes, architecture string) Source {
	return Source(strings.NewReplacer("{kubernetes}", kubernetes, "{arch}", architecture).Replace(string(s)))
}

// Parameter is the parameter that holds the newest image's id, or "" if the source is a search.
func (s Source) Parameter() string {
	if name, found := strings.CutPrefix(string(s), "ssm:"); found {
		return name
	}
	return ""
}

// Search is the owner and the pattern of the images' names. Both are "" if the source is a parameter.
func (s Source) Search() (owner, pattern string) {
	if s.Parameter() == "" {
		owner, pattern, _ = strings.Cut(string(s), "/")
	}
	return owner, pattern
}

// Versioned reports whether the source has a series for each Kubernetes version.
func (s Source) Versioned() bool { return strings.Contains(string(s), "{kubernetes}") }
