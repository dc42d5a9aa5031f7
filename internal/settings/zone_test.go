package settings

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestAMisleadingZoneIsRefusedEverywhereWithTheOneToUse(t *testing.T) {
	for zone, want := range map[string]string{
		"EST": "ignores daylight saving; expected America/New_York", "mst": "ignores daylight saving; expected America/Denver",
		"EDT": "expected America/New_York", "pst": "expected America/Los_Angeles",
		"CST": "America/Chicago", "IST": "Asia/Kolkata, Europe/Dublin", "BST": "Europe/London", "CEST": "Europe/Berlin",
		"localtime": "there is no time zone", "posix/EST": "there is no time zone",
	} {
		_, byClock := ParseUntil("18:00 "+zone, time.Time{})
		_, byDate := ParseUntil("2026-11-30 18:00 "+zone, time.Time{})
		for i, err := range []error{
			byClock, byDate, Check(root, written(Window, "Sat 02:00-06:00; Sun 02:00-06:00 "+zone)),
			Check(root, written(Schedule, "Mon-Fri 19:00-07:00 "+zone+" min=0")), Check(root, written(Override, "2026-11-27 "+zone+" min=4")),
		} {
			if !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s, use %d: got %v, want %s", zone, i, err, want)
			}
		}
	}
}

func TestEveryZoneThatIsSuggestedCanBeUsed(t *testing.T) {
	for _, name := range regexp.MustCompile(`\w+/\w+`).FindAllString(fmt.Sprint(fixedZones, abbreviations), -1) {
		if _, err := findZone(name); err != nil {
			t.Error(err)
		}
	}
}

func TestTheAbbreviationsThatStayFollowTheClocks(t *testing.T) {
	for name, place := range map[string]string{
		"CET": "Europe/Berlin", "MET": "Europe/Berlin", "EET": "Europe/Athens", "WET": "Europe/Lisbon", "HST": "Pacific/Honolulu",
		"EST5EDT": "America/New_York", "MST7MDT": "America/Denver",
	} {
		for _, day := range []string{"2026-01-15 12:00 ", "2026-07-15 12:00 "} {
			got, err := ParseUntil(day+name, time.Time{})
			if want, _ := ParseUntil(day+place, time.Time{}); err != nil || !got.Equal(want) {
				t.Errorf("%s%s is %v, %v; want %v", day, name, got, err, want)
			}
		}
	}
}
