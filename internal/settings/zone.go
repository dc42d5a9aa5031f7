package settings

import (
	"regexp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Lambda's base image need not have the zones.
)

var (
	zoneWord = regexp.MustCompile(`[A-Za-z]+`)
	// irregularWords are the words in the names of zones that are not written with just a capital first letter.
	irregularWords = strings.Fields(`
		ACT CDT CET CHAT CST EDT EET EST GB GMT HST IN LHI MDT MET MST NSW NZ PDT PRC PST ROC ROK SU UCT US UTC WET au es of
		BajaNorte BajaSur ComodRivadavia DeNoronha DumontDUrville EasterIsland McMurdo`)
)

// findZone takes a zone's name in any letter case, and returns nil if there is no such zone. No name means UTC.
// Go finds a zone only by its exact name and can't list them, so the capitals are worked out.
func findZone(name string) *time.Location {
	usual := zoneWord.ReplaceAllStringFunc(name, func(word string) string {
		if i := slices.IndexFunc(irregularWords, func(w string) bool { return strings.EqualFold(w, word) }); i >= 0 {
			return irregularWords[i]
		}
		return strings.ToUpper(word[:1]) + strings.ToLower(word[1:])
	})
	if usual == "Local" {
		return nil // That is the zone of whichever machine reads the setting.
	}
	for _, spelling := range []string{usual, name} {
		if zone, err := time.LoadLocation(spelling); err == nil {
			return zone
		}
	}
	return nil
}
