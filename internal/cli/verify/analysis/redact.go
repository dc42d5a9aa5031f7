package analysis

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/model/group"
)

// sensitive matches what can identify an account in a message. Each group's name is the stem of its stand-ins.
var sensitive = strings.Join([]string{
	`(?P<keep>min/desired/max|\b\d+/\d+/\d+\b|\b\d\d:\d\d:\d\d\b)`,
	`(?P<arn>\barn:[^\s"]*[^\s".,;)])`,
	`(?P<url>\bhttps?://[^\s"]*[^\s".,;)])`,
	`(?P<email>[\w.+-]+@[\w-]+(?:\.[\w-]+)+)`,
	`(?P<quoted>"[^"]*")`,
	`(?P<host>\bip(?:-\d+){4}(?:\.[\w-]+)*|\b[\w-]+(?:\.[\w-]+)*\.(?:internal|local|com|net|org|io|aws|cn)\b)`,
	`(?P<address>\b\d{1,3}(?:\.\d{1,3}){3}\b|(?i:\b(?:[0-9a-f]{1,4}::?){2,7}[0-9a-f]{1,4}\b|\b[0-9a-f]{1,4}::[0-9a-f]{1,4}\b))`,
	`(?P<path>/?[\w.-]+(?:/[\w.-]*\w)+)`,
	`(?P<instance>\bi-[0-9a-f]{8,17}\b)`,
	`(?P<id>\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b[a-z]+-[0-9a-f]{8,17}\b)`,
	`(?P<account>\b\d{12}\b)`,
}, "|")

// A redactor gives each sensitive text the same stand-in wherever it appears.
type redactor struct {
	pattern  *regexp.Regexp
	standIns map[string]string
	counts   map[string]int
}

// Redact returns a copy of the timeline with account ids, addresses, resource ids and the given names replaced.
// It also replaces whatever a message has in quotes or with a slash, as it has the names of pods and alarms.
func Redact(t Timeline, names []string) Timeline {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
	// The longest comes first, since an Auto Scaling group's name contains its node group's.
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	pattern := sensitive
	for _, name := range names {
		pattern += `|(?P<name>(?:\b\w[\w-]*-|\b)` + regexp.QuoteMeta(name) + `(?:-[\w-]*\w)?\b)`
	}
	r := redactor{regexp.MustCompile(pattern), map[string]string{}, map[string]int{}}
	t.Experiments = each(t.Experiments, func(e *Experiment) {
		e.Samples = each(e.Samples, func(s *Sample) {
			s.Instances = each(s.Instances, func(i *Instance) { i.ID = r.standIn("instance", i.ID) })
		})
		e.Problem, e.Update.Failure, e.Annotation.Problem = r.text(e.Problem), r.text(e.Update.Failure), r.text(e.Annotation.Problem)
		e.Issues = each(e.Issues, func(issue *string) { *issue = r.text(*issue) })
		e.Notices = slices.Clone(e.Notices)
		for i, n := range e.Notices {
			n.ID, n.Group, n.Message = "", group.Ref{Cluster: "cluster", Name: "group"}, r.text(n.Message)
			e.Notices[i] = n
		}
	})
	return t
}

// each changes every item of a copy.
func each[T any](items []T, change func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		change(&items[i])
	}
	return items
}

func (r redactor) text(text string) string {
	var out strings.Builder
	end := 0
	for _, match := range r.pattern.FindAllStringSubmatchIndex(text, -1) {
		for i, kind := range r.pattern.SubexpNames() {
			if i > 0 && match[2*i] >= 0 && kind != "keep" {
				out.WriteString(text[end:match[0]] + r.standIn(kind, text[match[0]:match[1]]))
				end = match[1]
			}
		}
	}
	return out.String() + text[end:]
}

func (r redactor) standIn(kind, text string) string {
	if r.standIns[text] == "" {
		r.counts[kind]++
		r.standIns[text] = fmt.Sprintf("%s-%d", kind, r.counts[kind])
	}
	return r.standIns[text]
}
