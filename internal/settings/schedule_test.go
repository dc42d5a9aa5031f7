package settings

import (
	"strings"
	"testing"
	"time"
)

func at(t *testing.T, text string) time.Time {
	t.Helper()
	moment, err := time.Parse("2006-01-02 15:04", text)
	if err != nil {
		t.Fatal(err)
	}
	return moment
}

func TestAnEntrysPeriod(t *testing.T) {
	for _, test := range []struct{ entry, now, from, until string }{
		{"Mon-Fri 19:00-07:00 Europe/Berlin", "2026-03-02 09:00", "2026-03-02 18:00", "2026-03-03 06:00"},
		{"Mon-Fri 19:00-07:00", "2026-03-07 06:59", "2026-03-06 19:00", "2026-03-07 07:00"},
		{"Mon-Fri 19:00-07:00", "2026-03-07 07:00", "2026-03-09 19:00", "2026-03-10 07:00"},
		{"Sat-Sun 00:00-24:00", "2026-03-08 12:00", "2026-03-07 00:00", "2026-03-09 00:00"},
		{"Tue-Sun 00:00-24:00", "2026-03-08 23:00", "2026-03-03 00:00", "2026-03-09 00:00"},
		{"00:00-24:00", "2026-03-08 12:00", "2026-03-08 00:00", "2026-03-09 00:00"},
		{"Sun#3 02:00-06:00", "2026-03-02 09:00", "2026-03-15 02:00", "2026-03-15 06:00"},
		{"Fri 20:00-Mon 07:00 Europe/Berlin", "2026-03-29 12:00", "2026-03-27 19:00", "2026-03-30 05:00"},
		{"sun:04:00-sun:05:00", "2026-03-02 09:00", "2026-03-08 04:00", "2026-03-08 05:00"},
		{"Mon-Sat,Sun#2 00:00-24:00", "2026-03-13 09:00", "2026-03-02 00:00", "2026-03-15 00:00"},

		// In Berlin, 02:00 to 03:00 is skipped on 29 March and comes twice on 25 October.
		{"22:00-07:00 Europe/Berlin", "2026-03-28 22:00", "2026-03-28 21:00", "2026-03-29 05:00"},
		{"02:30-04:00 Europe/Berlin", "2026-03-29 00:00", "2026-03-29 01:00", "2026-03-29 02:00"},
		{"02:10-02:40 Europe/Berlin", "2026-03-29 00:00", "2026-03-30 00:10", "2026-03-30 00:40"},
		{"02:10-02:40 Europe/Berlin", "2026-10-25 00:00", "2026-10-25 00:10", "2026-10-25 00:40"},
		{"02:10-02:40 Europe/Berlin", "2026-10-25 01:15", "2026-10-26 01:10", "2026-10-26 01:40"},
		{"2026-03-08T02:30..2026-03-08T05:00 America/New_York", "2026-03-01 00:00", "2026-03-08 07:00", "2026-03-08 09:00"},
		{"2026-11-01T01:30..2026-11-01T05:00 America/New_York", "2026-03-01 00:00", "2026-11-01 05:30", "2026-11-01 10:00"},

		{"2026-11-27..2026-11-30", "2026-03-01 00:00", "2026-11-27 00:00", "2026-12-01 00:00"},
		{"2026-11-27 asia/tokyo", "2026-03-01 00:00", "2026-11-26 15:00", "2026-11-27 15:00"},
		{"2026-11-27 6:00 .. 2026-11-27 24:00", "2026-03-01 00:00", "2026-11-27 06:00", "2026-11-28 00:00"},
		{"2026-11-27T06:00:00Z..2026-11-27t22:00+01:00", "2026-03-01 00:00", "2026-11-27 06:00", "2026-11-27 21:00"},
		{"2026-11-27T06:00..2026-11-28", "2026-03-01 00:00", "2026-11-27 06:00", "2026-11-29 00:00"},
	} {
		periods := read(t, Schedule, test.entry+" min=1").Periods(Schedule, at(t, test.now))
		if len(periods) != 1 || !periods[0].From.Equal(at(t, test.from)) || !periods[0].Until.Equal(at(t, test.until)) {
			t.Errorf("%s on %s: got %v, want %s to %s", test.entry, test.now, periods, test.from, test.until)
		}
	}
}

func TestTheSpellingOfAnEntryDoesNotMakeAnotherPeriod(t *testing.T) {
	id := func(text string) string {
		return read(t, Schedule, text).Periods(Schedule, at(t, "2026-03-02 20:00"))[0].ID()
	}
	want := id("Mon-Fri 19:00-07:00 min=0 desired=0 max=1")
	for _, text := range []string{
		"mon–fri 19:00 – 7:00 UTC  MAX = 1, Min=0, desired==0;\r\n", `"Monday-Friday 19:00-07:00: min=0 desired=0.0 max=01"`,
		"19:00-07:00\tmin=0\u00a0desired=0 max=1",
	} {
		if id(text) != want {
			t.Errorf("%q is another period", text)
		}
	}
}

func TestABadEntryIsQuotedWithItsCause(t *testing.T) {
	for entry, want := range map[string]string{
		"Mon 09:00-18:00 min=9 max=4":              "min 9 is above max 4",
		"Mon 09:00-18:00 desired=9 max=4":          "desired 9 is above max 4",
		"Mon 09:00-18:00 max=0":                    "max can't be 0",
		"Mon 09:00-18:00 min=1 min=2":              "min is given twice",
		"Mon 09:00-18:00 min=1,000":                `"000" is not a size`,
		"Mon 09:00-18:00 min=-1":                   "expected a whole number",
		"Mon 09:00-18:00 mni=1":                    `there is no size "mni"`,
		"Mon 09:00-18:00":                          "there is no size",
		"min=1 Mon 09:00-18:00":                    "expected the time first",
		"Sat-Sun min=1":                            "Sat-Sun 00:00-24:00",
		"Mon 09:00-18:00 Europe/Bonn min=1":        `no time zone "Europe/Bonn"`,
		"2026-11-27 Europe/Bonn min=1":             `no time zone "Europe/Bonn"`,
		"2026-02-30..2026-03-02 min=1":             `the calendar has no "2026-02-30"`,
		"2026-11-30..2026-11-27 min=1":             "the end is not after the start",
		"2026-11-27T06:00 min=1":                   "the end is not after the start",
		"2026-11-27T06:00..2026-11-27T06:00 min=1": "the end is not after the start",
	} {
		_, err := ParseSchedule("Sun 01:00-02:00 min=1; " + entry)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), `"`+entry+`"`) {
			t.Errorf("%s: got %v, want %s", entry, err, want)
		}
	}
}

func TestAScheduleHasUpTo50Entries(t *testing.T) {
	const entry = "Sun 01:00-02:00 min=1\n"
	if entries, err := ParseSchedule(strings.Repeat(entry, 50)); len(entries) != 50 {
		t.Errorf("got %d entries, and %v", len(entries), err)
	}
	if _, err := ParseSchedule(strings.Repeat(entry, 51)); err == nil || !strings.Contains(err.Error(), "up to 50") {
		t.Errorf("got %v for 51", err)
	}
}

func TestParseUntil(t *testing.T) {
	for text, want := range map[string]string{
		"18:00": "2026-03-02 18:00", "09:00": "2026-03-03 09:00", "00:00": "2026-03-03 00:00", "8:30 Europe/Berlin": "2026-03-03 07:30",
		"2026-03-04": "2026-03-05 00:00", "2026-03-04 18:00 Europe/Berlin": "2026-03-04 17:00", "2026-03-04T18:00:00-05:00": "2026-03-04 23:00",
	} {
		if got, err := ParseUntil(text, at(t, "2026-03-02 09:00")); err != nil || !got.Equal(at(t, want)) {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}

func TestOnlyWhatIsWhollyOverIsPast(t *testing.T) {
	for _, test := range []struct {
		name       Name
		text, want string
	}{
		{Schedule, "01:00-02:00 min=1; 2025-11-27..2025-11-30 min=2; 2026-02-01..2026-03-02 min=3", "2025-11-27..2025-11-30 min=2"},
		{Override, "2026-03-01 min=1; 2026-03-01 America/New_York min=2; 2026-04-01 min=3", "2026-03-01 min=1"},
		{Freeze, "2025-12-20..2026-01-03; 2026-03-01; 2026-03-02; 2026-01-01..2026-04-01", "2025-12-20..2026-01-03|2026-03-01"},
		{Freeze, "none", ""},
		{Window, "Sat 02:00-06:00; 2026-03-01", "2026-03-01"},
		{Alarms, "2025-01-01", ""},
	} {
		if got := strings.Join(Past(test.name, test.text, at(t, "2026-03-02 00:00")), "|"); got != test.want {
			t.Errorf("%s=%s: got %q, want %q", test.name, test.text, got, test.want)
		}
	}
}
