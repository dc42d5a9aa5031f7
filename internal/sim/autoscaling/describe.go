package autoscaling

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

const (
	defaultGroupPage = 50
	largestPage      = 100
	activityLifetime = 6 * 7 * 24 * time.Hour
)

func (s *Service) describeGroups(form url.Values) (any, error) {
	groups := s.sorted
	if names := wire.Members(form, "AutoScalingGroupNames"); len(names) > 0 {
		limit, err := pageLimit(form, defaultGroupPage)
		if err != nil {
			return nil, err
		}
		if len(names) > limit {
			return nil, invalid("The number of group names that may be passed in is limited to %d", limit)
		}
		groups = s.named(names)
	}
	for _, f := range filters(form) {
		match, err := f.onTags()
		if err != nil {
			return nil, err
		}
		groups = slices.DeleteFunc(slices.Clone(groups), func(g *Group) bool { return !match(g.Tags) })
	}
	groups, next, err := page(s, groups, form, defaultGroupPage)
	if err != nil {
		return nil, err
	}
	out := groupsXML{NextToken: next}
	at, _ := s.network.ReadTime()
	for _, g := range groups {
		out.Groups = append(out.Groups, g.xmlAt(at, form.Get("IncludeInstances") != "false"))
	}
	return out, nil
}

// named returns those of the groups that exist. AWS passes over the rest in silence.
func (s *Service) named(names []string) []*Group {
	slices.Sort(names)
	var groups []*Group
	for _, name := range slices.Compact(names) {
		if g := s.groups[name]; g != nil {
			groups = append(groups, g)
		}
	}
	return groups
}

func (s *Service) describeActivities(form url.Values) (any, error) {
	groups := s.sorted
	if name := form.Get("AutoScalingGroupName"); name != "" {
		groups = s.named([]string{name})
		if groups == nil {
			return nil, notFound(name)
		}
	}
	var activities []*activity
	for _, g := range groups {
		for _, a := range slices.Backward(g.activities) {
			if s.engine.Now().Sub(a.start) < activityLifetime {
				activities = append(activities, a)
			}
		}
	}
	for _, f := range filters(form) {
		match, err := f.onActivities(form.Has("AutoScalingGroupName"))
		if err != nil {
			return nil, err
		}
		activities = slices.DeleteFunc(activities, func(a *activity) bool { return !match(a) })
	}
	// Those still in progress come first, then the newest.
	over := func(a *activity) int {
		if a.end.IsZero() {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(activities, func(a, b *activity) int { return cmp.Or(over(a)-over(b), b.start.Compare(a.start)) })

	activities, next, err := page(s, activities, form, largestPage)
	if err != nil {
		return nil, err
	}
	out := activitiesXML{NextToken: next}
	for _, a := range activities {
		out.Activities = append(out.Activities, a.xml())
	}
	return out, nil
}

func page[T any](s *Service, items []T, form url.Values, defaultLimit int) ([]T, string, error) {
	limit, err := pageLimit(form, defaultLimit)
	if err != nil {
		return nil, "", err
	}
	items, next, ok := wire.Page(s.network, items, form.Get("NextToken"), limit)
	if !ok {
		return nil, "", wire.Errorf("InvalidNextToken", "The token '%s' is invalid.", form.Get("NextToken"))
	}
	return items, next, nil
}

func pageLimit(form url.Values, defaultLimit int) (int, error) {
	limit, err := number(form, "MaxRecords")
	switch {
	case limit == nil:
		return defaultLimit, err
	case *limit < 1 || *limit > largestPage:
		return 0, invalid("MaxRecords must be between 1 and %d", largestPage)
	}
	return *limit, nil
}

// filter matches whatever has any one of its values.
type filter struct {
	name   string
	values []string
}

func filters(form url.Values) []filter {
	var all []filter
	for {
		prefix := fmt.Sprintf("Filters.member.%d.", len(all)+1)
		if !form.Has(prefix + "Name") {
			return all
		}
		all = append(all, filter{form.Get(prefix + "Name"), wire.Members(form, prefix+"Values")})
	}
}

func (f filter) onTags() (func(tags map[string]string) bool, error) {
	var match func(key, value string) bool
	switch wanted, keyed := strings.CutPrefix(f.name, "tag:"); {
	case keyed:
		match = func(key, value string) bool { return key == wanted && slices.Contains(f.values, value) }
	case f.name == "tag-key":
		match = func(key, _ string) bool { return slices.Contains(f.values, key) }
	case f.name == "tag-value":
		match = func(_, value string) bool { return slices.Contains(f.values, value) }
	default:
		return nil, f.unknown()
	}
	return func(tags map[string]string) bool {
		for key, value := range tags {
			if match(key, value) {
				return true
			}
		}
		return false
	}, nil
}

func (f filter) onActivities(oneGroup bool) (func(*activity) bool, error) {
	switch f.name {
	case "Status":
		if !oneGroup {
			return nil, invalid("The Status filter can only be used with AutoScalingGroupName.")
		}
		return func(a *activity) bool { return slices.Contains(f.values, a.status) }, nil
	case "StartTimeLowerBound":
		bound, err := f.time()
		return func(a *activity) bool { return !a.start.Before(bound) }, err
	case "StartTimeUpperBound":
		bound, err := f.time()
		return func(a *activity) bool { return !a.start.After(bound) }, err
	default:
		return nil, f.unknown()
	}
}

func (f filter) time() (time.Time, error) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05"} {
		if t, err := time.Parse(layout, strings.Join(f.values, ",")); err == nil {
			return t, nil
		}
	}
	return time.Time{}, invalid("The filter %s takes one ISO 8601 timestamp.", f.name)
}

func (f filter) unknown() error { return invalid("Filter type %s is not correct.", f.name) }
