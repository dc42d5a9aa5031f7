package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/nodetend/nodetend/internal/text/yamlfile"
)

// Expect is what should be true of a group at the end. What is nil or empty is not checked.
type Expect struct {
	Size             *Size          `key:"size"`
	Release          string         `key:"release"`
	LabelledRelease  string         `key:"labelled-release"`
	Kubernetes       Version        `key:"kubernetes"`
	MaxUnavailable   *Unavailable   `key:"max-unavailable"`
	UpdateStrategy   string         `key:"update-strategy" oneof:"DEFAULT|MINIMAL|none"`
	Nodes            *Count         `key:"nodes"`
	NodesWith        Map[Count]     `key:"nodes-with"`
	Zones            []Count        `key:"zones"`
	Replaced         *Count         `key:"replaced"`
	Protected        *Count         `key:"protected"`
	InstanceType     string         `key:"instance-type"`
	Image            ImageID        `key:"image"`
	Launches         []string       `key:"launches"`
	TemplateVersions *Count         `key:"template-versions"`
	Replacements     *Count         `key:"replacements"`
	Outcomes         []string       `key:"outcomes" oneof:"InProgress|Successful|Failed|RolledBack"`
	Cordoned         *Count         `key:"cordoned"`
	Ready            Map[Count]     `key:"ready"`
	LowestReady      Map[int]       `key:"lowest-ready"`
	Dropped          Map[Count]     `key:"dropped"`
	Writes           *Count         `key:"writes"`
	Updates          *Count         `key:"updates"`
	UpdatedInCluster *Count         `key:"updated-in-cluster"`
	StartsAfter      *Duration      `key:"starts-after"`
	Lowest           *int           `key:"lowest"`
	Highest          *int           `key:"highest"`
	Notices          []NoticeType   `key:"notices"`
	NoNotices        []NoticeType   `key:"no-notices"`
	NoticeText       []NoticeText   `key:"notice-text"`
	Standby          *ExpectStandby `key:"standby"`
	AnyOf            []Expect       `key:"any-of"`
}

// NoticeText picks out notices by their code or type, and their text. Without a Count there must be at least one.
type NoticeText struct {
	Type     NoticeType `key:"type"`
	Code     Code       `key:"code"`
	Contains []string   `key:"contains"`
	Count    *Count     `key:"count"`
	// BeforeLossOf names a workload that must lose no Ready pod until the first of the notices.
	BeforeLossOf string `key:"before-loss-of"`
}

// Count is an expected number, or a range of them.
type Count struct{ Least, Most int }

var countSyntax = regexp.MustCompile(`^(?:(at least|at most|\d{1,9} to) )?(\S+)$`)

// UnmarshalText reads "3", "at least 3", "at most 3" or "2 to 4".
func (c *Count) UnmarshalText(text []byte) error {
	want := errors.New(`a whole number, or a range such as "at least 3", "at most 3" or "2 to 4"`)
	parts := countSyntax.FindStringSubmatch(strings.ToLower(strings.Join(strings.Fields(string(text)), " ")))
	if parts == nil {
		return want
	}
	n, ok := wholeNumber(parts[2])
	if !ok || n < 0 || n > math.MaxInt32 {
		return want
	}
	*c = (Count{int(n), int(n)})
	switch parts[1] {
	case "":
	case "at least":
		c.Most = math.MaxInt32
	case "at most":
		c.Least = 0
	default:
		c.Least, _ = strconv.Atoi(strings.TrimSuffix(parts[1], " to")) // The pattern admits only digits.
	}
	if c.Least > c.Most {
		return want
	}
	return nil
}

// String gives the count as a file has it.
func (c Count) String() string {
	switch {
	case c.Least == c.Most:
		return strconv.Itoa(c.Least)
	case c.Most == math.MaxInt32:
		return fmt.Sprint("at least ", c.Least)
	case c.Least == 0:
		return fmt.Sprint("at most ", c.Most)
	}
	return fmt.Sprintf("%d to %d", c.Least, c.Most)
}

// Admits reports whether a number is in the range.
func (c Count) Admits(n int) bool { return c.Least <= n && n <= c.Most }

// expectation refuses what can't be judged.
func (c checker) expectation(path string, e Expect) error {
	if err := cmp.Or(c.expectedWorkloads(path, e), c.expectedNotices(path, e.NoticeText)); err != nil {
		return err
	}
	for i, choice := range e.AnyOf {
		if err := c.expectation(index(yamlfile.Join(path, "any-of"), i), choice); err != nil {
			return err
		}
	}
	return nil
}

// expectedWorkloads refuses an expectation of a workload that the scenario lacks, which would be judged as having no pods.
func (c checker) expectedWorkloads(path string, e Expect) error {
	var named Map[string]
	for name := range e.Ready.All() {
		named = append(named, Entry[string]{yamlfile.Join(yamlfile.Join(path, "ready"), name), name})
	}
	for name := range e.LowestReady.All() {
		named = append(named, Entry[string]{yamlfile.Join(yamlfile.Join(path, "lowest-ready"), name), name})
	}
	for name := range e.Dropped.All() {
		at := yamlfile.Join(yamlfile.Join(path, "dropped"), name)
		if w, ok := c.Workloads.Get(name); ok && w.LoadBalancer == nil {
			return c.Errorf(at, "found %s; expected a workload that has a load-balancer", yamlfile.Quote(name))
		}
		named = append(named, Entry[string]{at, name})
	}
	for i, text := range e.NoticeText {
		if text.BeforeLossOf != "" {
			named = append(named, Entry[string]{yamlfile.Join(index(yamlfile.Join(path, "notice-text"), i), "before-loss-of"), text.BeforeLossOf})
		}
	}
	for at, name := range named.All() {
		if _, ok := c.Workloads.Get(name); !ok {
			return c.Errorf(at, "found %s; expected one of the scenario's workloads", yamlfile.Quote(name))
		}
	}
	return nil
}
