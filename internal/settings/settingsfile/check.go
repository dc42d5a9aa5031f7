package settingsfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// This file has the checks that span several values.

func (f File) checkSizes() (faults []error) {
	for _, ref := range f.refs() {
		if name, err := f.contradiction(ref); err != nil {
			faults = append(faults, f.Fault(ref, name, "%v", err))
		}
	}
	return faults
}

// contradiction finds the size that does not fit a group's others.
func (f File) contradiction(ref group.Ref) (settings.Name, error) {
	var sizes group.Resize
	for _, name := range []settings.Name{settings.Min, settings.Max, settings.Desired} {
		*settings.SizeIn(&sizes, name) = *settings.SizeIn(new(resizeOf(name, f.Levels[ref][name].Text)), name)
		if err := sizes.Contradiction(); err != nil {
			return name, err
		}
	}
	return "", nil
}

// DropOutdated takes out each desired that later bounds have left behind, and says so. It was applied once, and a file can't have it.
func (f File) DropOutdated(root string) (dropped []error) {
	for _, ref := range f.refs() {
		if name, err := f.contradiction(ref); name == settings.Desired {
			delete(f.Levels[ref], name)
			dropped = append(dropped, fmt.Errorf("%s, since %w", settings.ParameterName(root, ref, name), err))
		}
	}
	return dropped
}

// Circles finds orders in after that go in a circle. It can't know AMI families, so cluster/* means all of a cluster's groups.
func (f File) Circles() (faults []error) {
	t, members := f.tree(""), map[string][]group.Ref{}
	var starts []group.Ref
	for _, ref := range f.refs() {
		if !ref.IsScope() && t.settings(ref).Enroll {
			members[ref.Cluster] = append(members[ref.Cluster], ref)
		}
		if ref.IsScope() {
			ref.Name = group.Every // It stands for the groups that the file does not name.
		}
		starts = append(starts, ref)
	}
	done, onPath := map[group.Ref]bool{}, map[group.Ref]bool{}
	var walk func(path []group.Ref)
	walk = func(path []group.Ref) {
		ref := path[len(path)-1]
		s := t.settings(ref)
		onPath[ref] = true
		for _, leader := range leaders(s.After, ref, members) {
			if onPath[leader] {
				i := slices.Index(path, leader)
				faults = append(faults, f.Fault(s.Level(s.Source(settings.After)), settings.After,
					"the order goes in a circle: %s; expected groups that can go first", circle(append(slices.Clone(path[i:]), leader))))
				break
			} else if !done[leader] {
				walk(append(path, leader))
			}
		}
		done[ref], onPath[ref] = true, false
	}
	for _, ref := range starts {
		if !done[ref] && ref.Cluster != group.Defaults {
			walk([]group.Ref{ref})
		}
	}
	return faults
}

// leaders are the groups of this site that a follower's after means.
func leaders(after []group.Ref, follower group.Ref, members map[string][]group.Ref) (refs []group.Ref) {
	for _, leader := range after {
		switch all := members[leader.Cluster]; {
		case leader.Site != "":
		case leader.Name == group.Every && len(all) > 0:
			refs = append(refs, slices.DeleteFunc(slices.Clone(all), func(ref group.Ref) bool { return ref == follower })...)
		default:
			refs = append(refs, leader)
		}
	}
	return refs
}

func circle(refs []group.Ref) string {
	names := make([]string, len(refs))
	for i, ref := range refs {
		names[i] = ref.String()
	}
	return strings.Join(names, " after ")
}
