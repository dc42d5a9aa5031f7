package settings

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Lambda's base image need not have the zones.

	"github.com/nodetend/nodetend/internal/text/phrase"
)

var (
	zoneWord = regexp.MustCompile(`[A-Za-z]+`)
	// irregularWords are the words in the names of zones that are not written with just a capital first letter.
	irregularWords = strings.Fields(`
		ACT CDT CET CHAT CST EDT EET EST GB GMT HST IN LHI MDT MET MST NSW NZ PDT PRC PST ROC ROK SU UCT US UTC WET au es of
		BajaNorte BajaSur ComodRivadavia DeNoronha DumontDUrville EasterIsland McMurdo`)
	// machineZone matches the names that depend on the machine which reads the setting.
	machineZone = regexp.MustCompile(`(?i)^(local|localtime|posixrules|posix/.*|right/.*)$`)
)

// fixedZones are zones of one offset, whose names people use all year for clocks that change. Each has the zones to use instead.
// CET, EET, MET and WET do follow daylight saving, and Hawaii has none, so those and HST mean what people think.
var fixedZones = map[string]string{
	"EST": "America/New_York, or America/Panama for UTC-5 all year",
	"MST": "America/Denver, or America/Phoenix for UTC-7 all year",
}

// abbreviations are no zones at all. Each row has the zones that people mean by them.
var abbreviations = []struct{ names, zones string }{
	{"ET EDT Eastern", "America/New_York"},
	{"CT CDT Central", "America/Chicago"},
	{"CST", "America/Chicago, America/Mexico_City or Asia/Shanghai"},
	{"MT MDT Mountain", "America/Denver"},
	{"PT PST PDT Pacific", "America/Los_Angeles"},
	{"AKST AKDT", "America/Anchorage"},
	{"AST ADT", "America/Halifax, America/Puerto_Rico or Asia/Riyadh"},
	{"BRT", "America/Sao_Paulo"},
	{"BST", "Europe/London or Asia/Dhaka"},
	{"IST", "Asia/Kolkata, Europe/Dublin or Asia/Jerusalem"},
	{"WEST", "Europe/Lisbon"},
	{"CEST MEZ MESZ", "Europe/Berlin"},
	{"EEST", "Europe/Athens"},
	{"MSK", "Europe/Moscow"},
	{"SAST", "Africa/Johannesburg"},
	{"SGT", "Asia/Singapore"},
	{"HKT", "Asia/Hong_Kong"},
	{"JST", "Asia/Tokyo"},
	{"KST", "Asia/Seoul"},
	{"AWST", "Australia/Perth"},
	{"ACST ACDT", "Australia/Adelaide or Australia/Darwin"},
	{"AET AEST AEDT", "Australia/Sydney or Australia/Brisbane"},
	{"NZT NZST NZDT", "Pacific/Auckland"},
}

// findZone takes a zone's name in any letter case. No name means UTC. Its error names the zone to use.
var findZone = remembered(func(name string) (*time.Location, error) {
	if instead, fixed := fixedZones[strings.ToUpper(name)]; fixed {
		return nil, fmt.Errorf("the time zone %s ignores daylight saving; expected %s", phrase.Quote(name), instead)
	}
	if !machineZone.MatchString(name) {
		for _, spelling := range []string{usualSpelling(name), name} {
			if zone, err := time.LoadLocation(spelling); err == nil {
				return zone, nil
			}
		}
	}
	return nil, fmt.Errorf("there is no time zone %s; expected %s", phrase.Quote(name), zonesMeantBy(name))
})

// usualSpelling works out the capitals, since Go finds a zone only by its exact name and can't list them.
func usualSpelling(name string) string {
	return zoneWord.ReplaceAllStringFunc(name, func(word string) string {
		if i := slices.IndexFunc(irregularWords, func(w string) bool { return strings.EqualFold(w, word) }); i >= 0 {
			return irregularWords[i]
		}
		return strings.ToUpper(word[:1]) + strings.ToLower(word[1:])
	})
}

func zonesMeantBy(name string) string {
	for _, row := range abbreviations {
		if slices.Contains(strings.Fields(strings.ToUpper(row.names)), strings.ToUpper(name)) {
			return row.zones
		}
	}
	return "a name such as Europe/Berlin or UTC"
}
