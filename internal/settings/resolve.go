package settings

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
)

// Settings are one group's values, with where each came from and what was wrong.
type Settings struct {
	Values

	// Own are the parameters written for this very group or scope, in order of name.
	Own []Parameter
	// Rejections are those of Own that can't be used. A bad default is the scope's to tell of.
	Rejections []Rejection
	// Edited is when any parameter that reaches the group was last written.
	Edited time.Time

	root     string
	ref      group.Ref
	sources  map[Name][]Parameter
	bad      map[Name]bool
	faults   map[Name][]Rejection
	misspelt map[Name]group.Ref // the safeguards that a wrong name may have meant, each with the nearest level that has one
}

// Resolve works out the settings of a group or a scope. It passes over parameters
// that belong elsewhere.
func Resolve(root string, ref group.Ref, parameters []Parameter) Settings {
	s := Settings{
		root: root, ref: ref,
		sources: map[Name][]Parameter{}, bad: map[Name]bool{}, faults: map[Name][]Rejection{}, misspelt: map[Name]group.Ref{},
	}
	for _, level := range ref.Levels() {
		for _, p := range parameters {
			if Owner(root, p.Name) == level {
				s.add(root, p, level, level == ref)
			}
		}
	}
	slices.SortFunc(s.Own, func(a, b Parameter) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(s.Rejections, func(a, b Rejection) int { return cmp.Compare(a.Parameter.Name, b.Parameter.Name) })

	for name := range s.misspelt {
		s.bad[name] = true
	}
	for _, definition := range Table {
		if s.bad[definition.Name] {
			continue
		}
		sources := s.sources[definition.Name]
		if len(sources) == 0 && definition.Default != "" {
			definition.read(&s.Values, definition.Default)
		}
		for _, p := range sources {
			definition.read(&s.Values, Clean(p.Value))
		}
	}
	s.settle()
	return s
}

// add takes in one parameter. Levels arrive widest first.
func (s *Settings) add(root string, p Parameter, level group.Ref, own bool) {
	why := fault(root, p)
	definition, known := Lookup(p.Setting())
	placed := p.Name == ParameterName(root, level, p.Setting())
	meant := intendedSafeguard(root, p)
	if own {
		s.Own = append(s.Own, p)
		if why != "" {
			s.Rejections = append(s.Rejections, Rejection{Parameter: p, Why: why, Stray: (!placed || !known) && meant == ""})
		}
	}
	if p.Modified.After(s.Edited) {
		s.Edited = p.Modified
	}
	if name := cmp.Or(meant, p.Setting()); why != "" && !own {
		s.faults[name] = append(s.faults[name], Rejection{Parameter: p, Why: why})
	}
	if meant != "" {
		s.misspelt[meant] = level
	}
	if !placed || !known {
		return
	}
	if !definition.AllowedAt(level) {
		return
	}
	if definition.Levels != AddsUp {
		s.sources[definition.Name], s.bad[definition.Name] = nil, false
		if s.misspelt[definition.Name] != level {
			delete(s.misspelt, definition.Name) // This parameter would override the real one too.
		}
	}
	s.sources[definition.Name] = append(s.sources[definition.Name], p)
	s.bad[definition.Name] = s.bad[definition.Name] || why != ""
}

// settle applies the rules that span settings, and makes unreadable ones fail closed.
func (s *Settings) settle() {
	if len(s.sources[Enroll]) == 0 {
		s.Enroll = !s.ref.IsScope() && slices.ContainsFunc(Table, func(d Definition) bool { return !d.Name.IsRequest() && s.Owns(d.Name) })
	}
	s.settleAfter()
	s.DryRun = s.DryRun || s.bad[DryRun]
	s.Paused = s.Paused || s.bad[Paused] || s.bad[DryRun]
	if s.bad[Shrink] {
		s.Shrink = ShrinkOff
	}
	if s.bad[Release] {
		s.Release = ReleaseOff
	}
}

// settleAfter puts a group in the first stage if a default lists it.
func (s *Settings) settleAfter() {
	if !s.ref.IsScope() && s.Level(s.Source(After)) != s.ref &&
		slices.ContainsFunc(s.After, func(leader group.Ref) bool { return leader.Covers(s.ref) }) {
		s.After = nil
	}
}

// AtSite returns the settings as a site reads them: a name in after that has its own name in front is local.
func (s Settings) AtSite(site string) Settings {
	s.After = slices.Clone(s.After)
	for i, leader := range s.After {
		s.After[i] = leader.SeenFrom(site)
	}
	s.settleAfter()
	return s
}

// Level is the group or scope that a parameter was written for.
func (s Settings) Level(p Parameter) group.Ref { return Owner(s.root, p.Name) }

// Denies reports whether deny or rollback lists a release, or its build.
func (v Values) Denies(name string) bool { return release.Lists(v.Deny, name) || v.RollsBack(name) }

// RollsBack reports whether rollback does.
func (v Values) RollsBack(name string) bool { return release.Lists(v.Rollback, name) }

// Pinned reports whether the setting release names one.
func (v Values) Pinned() bool { return v.Release != ReleaseOff && v.Release != ReleaseLatest }

// Pins reports whether it names this one.
func (v Values) Pins(name string) bool { return v.Pinned() && release.Means(v.Release, name) }

// SharesSlots reports whether the group may be updated beside others that it has nothing in common with.
// Only drain tells which those are, and a concurrency that someone has written is a plain limit.
func (s Settings) SharesSlots() bool {
	return s.Pace == PaceFast && s.Drain && s.Source(Concurrency).Name == ""
}

// Source is the nearest parameter that gives a setting. Its Name is empty if none does.
func (s Settings) Source(name Name) Parameter {
	if sources := s.sources[name]; len(sources) > 0 {
		return sources[len(sources)-1]
	}
	return Parameter{}
}

// Owns reports whether a setting comes from the group's or scope's own parameter.
func (s Settings) Owns(name Name) bool { return slices.Contains(s.Own, s.Source(name)) }

// Sources are all the parameters that count for a setting, widest level first.
func (s Settings) Sources(name Name) []Parameter { return s.sources[name] }

// Unreadable returns the first of names whose value was rejected, or "".
func (s Settings) Unreadable(names ...Name) Name {
	for _, name := range names {
		if s.bad[name] {
			return name
		}
	}
	return ""
}

// BadDefaults are the defaults that leave one of the group's settings unreadable.
func (s Settings) BadDefaults() (rejections []Rejection) {
	for _, definition := range Table {
		if s.bad[definition.Name] {
			rejections = append(rejections, s.faults[definition.Name]...)
		}
	}
	return rejections
}

// MayBeEnrolled is Enroll for a follower, to which a leader still counts if its enroll can't be read.
func (s Settings) MayBeEnrolled() bool { return s.Enroll || s.bad[Enroll] }

// Stopped says why nothing new may start, or "".
func (s Settings) Stopped() string {
	switch name := s.Unreadable(Enroll, Paused, DryRun); {
	case name != "":
		return "the setting " + string(name) + " can't be read"
	case !s.Enroll:
		return "the group is not enrolled"
	case s.Paused:
		return "the group is paused"
	}
	return ""
}

// UpdatesStopped says why no change of nodes may start or go on, or "".
func (s Settings) UpdatesStopped() string {
	if why := s.Stopped(); why != "" || !s.UpdatesPaused {
		return why
	}
	return "updates are paused"
}

// CannotRemove says why no node may be removed, or "".
func (s Settings) CannotRemove() string {
	name := s.Unreadable(Drain)
	if s.Drain {
		name = s.Unreadable(DrainVia, DrainTimeout, DeregistrationDelay)
	}
	if name != "" {
		return "the setting " + string(name) + " can't be read"
	}
	return ""
}
