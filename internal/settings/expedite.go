package settings

import (
	"regexp"
	"slices"
	"time"

	"github.com/nodetend/nodetend/internal/model/release"
)

// ExpediteFor is how long an expedite lasts unless it says otherwise, and ExpeditedSoak the longest soak under it.
const (
	ExpediteFor   = 24 * time.Hour
	ExpeditedSoak = 15 * time.Minute
)

var expediteForm = regexp.MustCompile(`(?is)^(\S+)(?:\s+for\s+(.+))?$`)

// parseExpedite reads "BUILD" or "BUILD for 12h". A release stands for its build. For off, the build is empty.
func parseExpedite(text string) (build string, lasts time.Duration, ok bool) {
	if readKeyword(new(string), text, "off", "none") {
		return "", 0, true
	}
	match := expediteForm.FindStringSubmatch(text)
	if match == nil {
		return "", 0, false
	}
	name, ok := release.Parse(match[1])
	lasts = ExpediteFor
	if match[2] != "" {
		ok = ok && readDuration(&lasts, match[2])
	}
	return release.BuildOf(name), lasts, ok && lasts > 0
}

// Expedited is one level's expedite.
type Expedited struct {
	Build string
	Until time.Time
	By    Parameter
}

// Expedites lists those in force, widest level first.
func (s Settings) Expedites(now time.Time) []Expedited {
	return slices.DeleteFunc(s.expedites(), func(e Expedited) bool { return !now.Before(e.Until) })
}

// Lapsed lists the expedites that have run out within the last week.
func (s Settings) Lapsed(now time.Time) []Expedited {
	return slices.DeleteFunc(s.expedites(), func(e Expedited) bool { return now.Before(e.Until) || now.Sub(e.Until) > 7*24*time.Hour })
}

// expedites has each level's, unless a nearer one is off.
func (s Settings) expedites() []Expedited {
	if s.bad[Expedite] {
		return nil
	}
	var list []Expedited
	for _, p := range s.sources[Expedite] {
		build, lasts, _ := parseExpedite(Clean(p.Value))
		if build == "" {
			list = nil
		} else {
			list = append(list, Expedited{Build: build, Until: p.Modified.Add(lasts), By: p})
		}
	}
	return list
}

// Expediting returns the settings that apply to a release, and reports whether it is expedited.
// A freeze is lifted only if it was written at the expedite's level or below.
func (s Settings) Expediting(now time.Time, name string) (Settings, bool) {
	list := s.Expedites(now)
	widest := slices.IndexFunc(list, func(e Expedited) bool { return release.Means(e.Build, name) })
	asked := s.Release == ReleaseLatest || release.Means(s.Image, name)
	if widest < 0 || !asked {
		return s, false
	}
	s.MinAge, s.Windows, s.Freezes, s.Soak = 0, nil, nil, min(s.Soak, ExpeditedSoak)
	for _, p := range s.sources[Freeze] {
		if !s.Level(list[widest].By).Covers(s.Level(p)) {
			readFreezes(&s.Values, Clean(p.Value))
		}
	}
	return s, true
}
