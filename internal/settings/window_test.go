package settings

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // -rapid.seed=0 draws a new one
	os.Exit(m.Run())
}

var monday, never = utc("2026-03-02 09:00"), utc("2028-01-01 00:00")

func utc(text string) time.Time {
	at, err := time.Parse("2006-01-02 15:04", text)
	if err != nil {
		panic(err)
	}
	return at
}

func TestWindowsFollowTheWallClock(t *testing.T) {
	// Times are UTC. Berlin skips 02:00-03:00 on 29 March and repeats it on 25 October.
	for name, test := range map[string]struct{ window, from, opens, closes string }{
		"winter":                  {"Sat 02:00-06:00 Europe/Berlin", "2026-03-23 00:00", "2026-03-28 01:00", "2026-03-28 05:00"},
		"summer":                  {"Sat 02:00-06:00 Europe/Berlin", "2026-03-28 05:00", "2026-04-04 00:00", "2026-04-04 04:00"},
		"its start is skipped":    {"Sun 02:30-06:00 Europe/Berlin", "2026-03-28 00:00", "2026-03-29 01:00", "2026-03-29 04:00"},
		"all of it is skipped":    {"Sun 02:00-03:00 Europe/Berlin", "2026-03-28 00:00", "2026-04-05 00:00", "2026-04-05 01:00"},
		"all of it is repeated":   {"Sun 02:00-03:00 Europe/Berlin", "2026-10-24 00:00", "2026-10-25 00:00", "2026-10-25 02:00"},
		"Friday runs into Sat":    {"Mon-Fri 22:00-04:00", "2026-03-06 12:00", "2026-03-06 22:00", "2026-03-07 04:00"},
		"Monday morning is shut":  {"Mon-Fri 22:00-04:00", "2026-03-07 04:00", "2026-03-09 22:00", "2026-03-10 04:00"},
		"Saturday runs into Sun":  {"Sat 23:00-01:00", "2026-03-02 00:00", "2026-03-07 23:00", "2026-03-08 01:00"},
		"up to midnight":          {"Sat 22:00-00:00", "2026-03-02 00:00", "2026-03-07 22:00", "2026-03-08 00:00"},
		"whole days":              {"Sat-Sun 00:00-24:00", "2026-03-02 00:00", "2026-03-07 00:00", "2026-03-09 00:00"},
		"an offset of 5:45":       {"Tue 02:07-02:09 Asia/Kathmandu", "2026-03-02 00:00", "2026-03-02 20:22", "2026-03-02 20:24"},
		"a day ahead":             {"Sat 02:00-06:00 Pacific/Kiritimati", "2026-03-02 00:00", "2026-03-06 12:00", "2026-03-06 16:00"},
		"a shift of half an hour": {"Sun 02:00-03:00 Australia/Lord_Howe", "2026-10-03 00:00", "2026-10-03 15:30", "2026-10-03 16:00"},
		"the third Sunday":        {"Sun#3 02:00-06:00", "2026-03-15 06:00", "2026-04-19 02:00", "2026-04-19 06:00"},
		"a fifth Sunday":          {"sun#5 02:00-06:00 Europe/Berlin", "2026-03-30 00:00", "2026-05-31 00:00", "2026-05-31 04:00"},
		"twice a month":           {"Sat#1, Sat#3 23:00-01:00", "2026-03-08 01:00", "2026-03-21 23:00", "2026-03-22 01:00"},
		"a weekend":               {"Fri 20:00-Mon 07:00 Europe/Berlin", "2026-03-24 00:00", "2026-03-27 19:00", "2026-03-30 05:00"},
		"in mid-weekend":          {"Friday 20:00 – Monday 7:00", "2026-03-08 12:00", "2026-03-08 12:00", "2026-03-09 07:00"},
		"a month's last weekend":  {"Sat#4 20:00-Mon 07:00", "2026-03-01 12:00", "2026-03-01 12:00", "2026-03-02 07:00"},
		"nearly a week":           {"Fri 20:00-Fri 07:00", "2026-03-06 08:00", "2026-03-06 20:00", "2026-03-13 07:00"},
		"as AWS writes it":        {"sun:04:00-sun:05:00", "2026-03-02 00:00", "2026-03-08 04:00", "2026-03-08 05:00"},
		"AWS's, past midnight":    {"Sat:23:30-Sun:01:30", "2026-03-02 00:00", "2026-03-07 23:30", "2026-03-08 01:30"},
		"dates":                   {"2026-01-05; 2026-04-01..2026-04-02 Asia/Tokyo", "2026-03-02 00:00", "2026-03-31 15:00", "2026-04-02 15:00"},
		"a date meets a Saturday": {"Sat 00:00-06:00; 2026-03-06", "2026-03-02 00:00", "2026-03-06 00:00", "2026-03-07 06:00"},
		"two that meet":           {"Sat 04:00-06:00; Sat 03:00-05:00 Europe/Berlin", "2026-03-02 00:00", "2026-03-07 02:00", "2026-03-07 06:00"},
	} {
		t.Run(name, func(t *testing.T) {
			windows := read(t, Window, test.window)
			opens := windows.Opens(utc(test.from), never)
			closes := windows.Closes(opens, never)
			if !opens.Equal(utc(test.opens)) || !closes.Equal(utc(test.closes)) {
				t.Errorf("open from %v to %v; want %s to %s", opens, closes, test.opens, test.closes)
			}
		})
	}
}

var weekdays = map[string]string{
	"Sun": "Sun", "Sat": "Sat", "Mon-Fri": "Mon Tue Wed Thu Fri", "Fri-Mon": "Fri Sat Sun Mon", "daily": "Mon Tue Wed Thu Fri Sat Sun",
}

// isOpen reads a window off the clock, with no arithmetic of dates.
func isOpen(local time.Time, days string, start, end int) bool {
	startsOn := func(d time.Weekday) bool { return strings.Contains(days, d.String()[:3]) }
	minute := local.Hour()*60 + local.Minute()
	today := startsOn(local.Weekday()) && minute >= start
	if start < end {
		return today && minute < end
	}
	sinceYesterday := startsOn((local.Weekday()+6)%7) && minute < end
	return today || sinceYesterday
}

func TestOpensIsTheFirstOpenMoment(t *testing.T) {
	const minutesPerDay = 24 * 60
	// Each zone with a day on which its clocks change, if they do.
	zones := [][2]string{
		{"UTC", "2026-03-02"}, {"Asia/Kathmandu", "2026-03-02"}, {"Europe/Berlin", "2026-03-29"}, {"Europe/Berlin", "2026-10-25"},
		{"America/St_Johns", "2026-11-01"}, {"America/Santiago", "2026-09-06"},
		{"Australia/Lord_Howe", "2026-10-04"}, {"Pacific/Chatham", "2026-09-27"},
	}
	rapid.Check(t, func(t *rapid.T) {
		zone := rapid.SampledFrom(zones).Draw(t, "zone")
		days := rapid.SampledFrom([]string{"Sun", "Sat", "Mon-Fri", "Fri-Mon", "daily"}).Draw(t, "days")
		start := rapid.IntRange(0, minutesPerDay-1).Draw(t, "start")
		end := (start + rapid.IntRange(1, minutesPerDay-1).Draw(t, "length")) % minutesPerDay
		var v Values
		if text := fmt.Sprintf("%s %d:%02d-%d:%02d %s", days, start/60, start%60, end/60, end%60, zone[0]); !readWindows(&v, text) {
			t.Fatalf("%q was rejected", text)
		}
		from := utc(zone[1] + " 00:00").Add(time.Duration(rapid.IntRange(-100_000, 100_000).Draw(t, "seconds")) * time.Second)

		want := from
		for !isOpen(want.In(v.Windows[0].zone), weekdays[days], start, end) {
			want = want.Truncate(time.Minute).Add(time.Minute)
		}
		if got := v.Opens(from, never); !got.Equal(want) {
			t.Fatalf("from %v it opens at %v; want %v", from, got, want)
		}
	})
}

func TestAFreezeCoversItsFirstAndLastDay(t *testing.T) {
	freezes := read(t, Freeze, "2026-12-20..2027-01-03").Freezes
	for from, want := range map[string]string{
		"2026-12-19 23:59": "2026-12-19 23:59",
		"2026-12-20 00:00": "2027-01-04 00:00",
		"2027-01-03 23:59": "2027-01-04 00:00",
		"2027-01-04 00:01": "2027-01-04 00:01",
	} {
		if got := thaws(freezes, utc(from)); !got.Equal(utc(want)) {
			t.Errorf("from %s it thaws at %v; want %s", from, got, want)
		}
	}
}

func TestSomeWindowsNeverOpen(t *testing.T) {
	for _, test := range [][2]string{
		{"2026-01-05..2026-01-09", "none"}, {"Sat 02:00-06:00", "Fri 20:00-Mon 07:00"}, {"always", "00:00-24:00"},
		{"Sun#3 02:00-06:00", "Sun 00:00-24:00 Europe/Berlin"}, {"always", "2026-01-01..9999-12-31"},
	} {
		v := Values{Windows: read(t, Window, test[0]).Windows, Freezes: read(t, Freeze, test[1]).Freezes}
		if got := v.Opens(monday, never); !got.Equal(never) {
			t.Errorf("%q opens at %v", test, got)
		}
	}
}

func TestEverySettingRefusesTheSameTimes(t *testing.T) {
	for _, text := range []string{
		"Sun#0 02:00-06:00", "Sun#6 02:00-06:00", "Sun#12 02:00-06:00", "Sat-Sun#3 02:00-06:00", "Sat#3-Sun 02:00-06:00", "Sun# 02:00-06:00",
		"Fri 20:00-Fri 20:00", "20:00-Mon 07:00", "Thu-Fri 20:00-Mon 07:00", "Fri#1,Sat 20:00-Mon 07:00", "Fri 20:00-Mo 07:00",
		"Fri 20:00-Mon#1 07:00", "sun:04:00-sun:25:00", "2026-03-04..2026-03-01", "2026-02-30",
	} {
		for name, value := range map[Name]string{Window: text, Freeze: text, Schedule: text + " min=1"} {
			definition, _ := Lookup(name)
			if definition.Accepts(value) {
				t.Errorf("%s=%s is accepted", name, value)
			}
		}
	}
}

func thaws(freezes Times, from time.Time) time.Time {
	return Values{Freezes: freezes}.Opens(from, from.Add(Horizon))
}
