package condition

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/notice"
)

// Severity says how a condition needs a person. It is also the state that status shows.
type Severity string

// The severities. A condition with none needs nobody: it ends by itself, or someone has chosen it.
const (
	Stale      Severity = "stale"      // The group's site has stopped reporting it to the hub.
	Unreadable Severity = "unreadable" // Reading the group failed.
	Missing    Severity = "missing"    // There are parameters, and no group.
	Short      Severity = "short"      // Fewer nodes are in service than desired, and that has lasted.
	Failed     Severity = "failed"     // An update or a step has failed.
	Degraded   Severity = "degraded"   // EKS or an alarm finds the group unhealthy.
	Rejected   Severity = "rejected"   // A parameter can't be used.
	Blocked    Severity = "blocked"    // Work is held by something that does not end by itself.
	Drifted    Severity = "drifted"    // The group is not what its settings say, or runs a denied release.
)

// Severities has the gravest first.
var Severities = []Severity{Stale, Unreadable, Missing, Short, Failed, Degraded, Rejected, Blocked, Drifted}

// Kind says how a condition comes and goes.
type Kind string

// The kinds.
const (
	// Hold keeps a change of nodes from starting or going on.
	Hold Kind = "hold"
	// Lasting stands until its cause ends, and is told once.
	Lasting Kind = "lasting"
	// Event has just happened, and is told each time.
	Event Kind = "event"
)

// Entry is one row of the catalogue. Its texts are templates: {name} is an argument, and a part in [brackets] is left out
// if an argument in it is empty. {?name} is a mark that prints nothing, and leaves its part out in the same way.
// Every condition has the arguments group and cluster, and a hold also to and build, of its change.
type Entry struct {
	Code Code
	Kind Kind
	// Severity is empty if nobody need act. After is how long the condition must have lasted before it counts.
	Severity Severity
	After    time.Duration

	// Says is what happened. That of a hold is a clause that follows "because". Detail is what AWS or the cluster said of it.
	Says, Detail string
	// Then is what it means for the nodes and pods, and what to do before the command Run.
	Then, Run string

	// Notice is the type of its notice, if it sends one. Pages marks that for a person, although the type alone does not.
	Notice notice.Type
	Pages  bool
	// Topic is where the stored set keeps it. Of the conditions with one topic, one stands at a time.
	// It is told again if Cause changes, which by default has all the arguments of Says.
	Topic, Cause string
	// AlwaysAsked is set for a hold that no earlier gate can hide. Others stay told for as long as any change is held.
	AlwaysAsked bool
	// Stays is set if nothing ends the topic, so that only another cause is told.
	Stays bool
	// AnyCode is set if one cause can pass from code to code, and is told only under the first.
	AnyCode bool
}

// The areas are prefixes of topics. A decision that has checked all of one ends what it has not found there.
const (
	SettingsArea = "rejected"
	NameArea     = "name/"
	DriftArea    = "drift/"
	RolloutArea  = "rollout/"
	ScheduleArea = "overridden/"
)

// once is the Cause of a condition that is not told again while it stands, whatever its arguments.
const once = "once"

var catalogue = map[Code]*Entry{}

func define(kind Kind, area string, e Entry) *Entry {
	if catalogue[e.Code] != nil {
		panic("condition: the catalogue has two rows for " + e.Code)
	}
	e.Kind = kind
	if kind != Event {
		e.Topic = cmp.Or(e.Topic, area+string(e.Code))
		e.Cause = cmp.Or(e.Cause, strings.Join(argument.FindAllString(e.Says, -1), " "))
	}
	catalogue[e.Code] = &e
	return &e
}

func hold(e Entry) *Entry    { return define(Hold, RolloutArea, e) }
func lasting(e Entry) *Entry { return define(Lasting, "", e) }
func event(e Entry) *Entry   { return define(Event, "", e) }

// Catalogue lists every row, in the order of the codes.
func Catalogue() []*Entry {
	return slices.SortedFunc(maps.Values(catalogue), func(a, b *Entry) int { return cmp.Compare(a.Code, b.Code) })
}

var (
	argument = regexp.MustCompile(`\{\??\w+\}`)
	// One pass finds both, so that brackets and braces in a user's text are never read as part of the template.
	partOrArgument = regexp.MustCompile(`\[[^\]]*\]|` + argument.String())
)

func (c *Condition) fill(template string) string {
	value := func(placeholder string) string { return c.Args[strings.Trim(placeholder, "{?}")] }
	return strings.TrimSpace(partOrArgument.ReplaceAllStringFunc(template, func(match string) string {
		isPart := match[0] == '['
		if isPart && slices.ContainsFunc(argument.FindAllString(match, -1), func(p string) bool { return value(p) == "" }) {
			return ""
		}
		return argument.ReplaceAllStringFunc(strings.Trim(match, "[]"), func(placeholder string) string {
			if placeholder[1] == '?' {
				return ""
			}
			return value(placeholder)
		})
	}))
}

// fixedTopic is the part of the entry's topic that no argument changes.
func (e *Entry) fixedTopic() string {
	fixed, _, _ := strings.Cut(e.Topic, "{")
	return fixed
}
