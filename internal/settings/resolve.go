package settings

import (
	"cmp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/group"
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

	sources map[Name][]Parameter
	bad     map[Name]bool
	doubted map[Name]group.Ref // the safeguards that a wrong name may have meant, each with the nearest level that has one
}

// Resolve works out the settings of a group or a scope. It passes over parameters
// that belong elsewhere.
func Resolve(root string, ref group.Ref, parameters []Parameter) Settings {
	s := Settings{sources: map[Name][]Parameter{}, bad: map[Name]bool{}, doubted: map[Name]group.Ref{}}
	for _, level := range slices.Compact([]group.Ref{group.Fleet, group.ClusterScope(ref.Cluster), ref}) {
		for _, p := range parameters {
			if Owner(root, p.Name) == level {
				s.add(root, p, level, level == ref)
			}
		}
	}
	slices.SortFunc(s.Own, func(a, b Parameter) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(s.Rejections, func(a, b Rejection) int { return cmp.Compare(a.Parameter.Name, b.Parameter.Name) })

	for name := range s.doubted {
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
	s.settle(root, ref)
	return s
}

// add takes in one parameter. Levels arrive widest first.
func (s *Settings) add(root string, p Parameter, level group.Ref, own bool) {
	why := fault(root, p)
	definition, known := Lookup(p.Setting())
	placed := p.Name == ParameterName(root, level, p.Setting())
	meant := doubted(root, p)
	if own {
		s.Own = append(s.Own, p)
		if why != "" {
			s.Rejections = append(s.Rejections, Rejection{Parameter: p, Why: why, Stray: (!placed || !known) && meant == ""})
		}
	}
	if p.Modified.After(s.Edited) {
		s.Edited = p.Modified
	}
	if meant != "" {
		s.doubted[meant] = level
	}
	if !placed || !known {
		return
	}
	if definition.Levels == GroupOnly && level.IsScope() || definition.Levels == DefaultsOnly && !level.IsScope() {
		return
	}
	if definition.Levels != AddsUp {
		s.sources[definition.Name], s.bad[definition.Name] = nil, false
		if s.doubted[definition.Name] != level {
			delete(s.doubted, definition.Name) // This parameter would override the real one too.
		}
	}
	s.sources[definition.Name] = append(s.sources[definition.Name], p)
	s.bad[definition.Name] = s.bad[definition.Name] || why != ""
}

// settle applies the rules that span settings, and makes unreadable ones fail closed.
func (s *Settings) settle(root string, ref group.Ref) {
	if len(s.sources[Enroll]) == 0 {
		s.Enroll = !ref.IsScope() && slices.ContainsFunc(Table, func(d Definition) bool { return s.Owns(d.Name) })
	}
	// A default that lists the group makes it one of the first stage.
	if slices.Contains(s.After, ref) && Owner(root, s.Source(After).Name) != ref {
		s.After = nil
	}
	s.DryRun = s.DryRun || s.bad[DryRun]
	s.Paused = s.Paused || s.bad[Paused] || s.bad[DryRun]
	if s.bad[Shrink] {
		s.Shrink = ShrinkOff
	}
	if s.bad[Release] {
		s.Release = ReleaseOff
	}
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

// CannotRemove says why no node may be removed, or "".
func (s Settings) CannotRemove() string {
	name := s.Unreadable(Drain)
	if s.Drain {
		name = s.Unreadable(DrainTimeout, DeregistrationDelay)
	}
	if name != "" {
		return "the setting " + string(name) + " can't be read"
	}
	return ""
}
