package scenario

import (
	"reflect"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/text/yamlfile"
)

// Profile names a set of values for the eks keys, fitted to one account of how EKS behaves.
type Profile string

// The profiles.
const (
	Documented Profile = "documented"
	Observed   Profile = "observed"
	Slow       Profile = "slow"
)

// FittedTo names the profile's account of EKS.
func (p Profile) FittedTo() string {
	return map[Profile]string{Documented: "AWS's guide", Observed: "transcripts of 2026", Slow: "users' worst reports"}[p]
}

// Profiles lists every profile, the default first.
var Profiles = []Profile{Documented, Observed, Slow}

// UnmarshalText reads a name in any letter case.
func (p *Profile) UnmarshalText(text []byte) error {
	var names []string
	for _, known := range Profiles {
		names = append(names, string(known))
	}
	name, err := oneOf(string(text), strings.Join(names, "|"))
	*p = Profile(name)
	return err
}

func (p Profile) values() EKS {
	const second, minute = Duration(time.Second), Duration(time.Minute)
	var e EKS
	e.setDefaults()
	e.Profile = p
	switch p {
	case Observed:
		e.Surge, e.OldNodes = eks.SurgeZones, eks.ReplacedIfNeeded
		e.RestoresSize, e.EarlyScaleDown, e.MarksNewNodes = true, true, true
		e.Launch, e.ScaleDownStep, e.CreateGroup = 50*second, 210*second, 110*second
		// The surge's nodes launch within seconds of each other, and report as early as 76 seconds after the call.
		e.Setup, e.SurgeGap = 45*second, 0
		// No transcript times these two, so they are fitted to whole updates.
		e.Replace, e.Tail = 150*second, 6*minute
	case Slow:
		// The reports are in https://github.com/aws/containers-roadmap/issues/1619.
		e.Surge, e.SurgeGap, e.ShrinkTail = eks.SurgeZones, 8*minute, 12*minute
		e.Setup, e.Replace, e.Tail = 15*minute, 270*second, 3*minute
	case Documented:
	}
	return e
}

// UseProfile replaces the scenario's profile. The eks keys that its file gives
// still win, and so do the values that code has changed from the former profile's.
func (s *Scenario) UseProfile(p Profile) { s.EKS = s.rebased(s.EKS.Profile, p) }

// rebased returns the values of the profile to, with the scenario's departures from the profile from.
func (s *Scenario) rebased(from, to Profile) EKS {
	result := to.values()
	have, usual := reflect.ValueOf(s.EKS), reflect.ValueOf(from.values())
	for _, field := range keyedFields(have.Type()) {
		value := have.FieldByIndex(field.Index)
		if _, given := s.lines[yamlfile.Join("eks", field.Tag.Get("key"))]; given || !value.Equal(usual.FieldByIndex(field.Index)) {
			reflect.ValueOf(&result).Elem().FieldByIndex(field.Index).Set(value)
		}
	}
	result.Profile = to
	return result
}
