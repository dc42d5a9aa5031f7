package settings

import (
	"flag"
	"fmt"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // -rapid.seed=0 draws a new one
	os.Exit(m.Run())
}

var monday = utc("2026-03-02 09:00")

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
		"two that meet":           {"Sat 04:00-06:00; Sat 03:00-05:00 Europe/Berlin", "2026-03-02 00:00", "2026-03-07 02:00", "2026-03-07 06:00"},
	} {
		t.Run(name, func(t *testing.T) {
			windows := read(t, Window, test.window).Windows
			opens := windows.Opens(utc(test.from))
			closes := opens
			for windows.Open(closes) {
				closes = closes.Add(time.Minute)
			}
			if !opens.Equal(utc(test.opens)) || !closes.Equal(utc(test.closes)) {
				t.Errorf("open from %v to %v; want %s to %s", opens, closes, test.opens, test.closes)
			}
		})
	}
}

func TestOpensIsTheFirstOpenMoment(t *testing.T) {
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
		for !v.Windows.Open(want) {
			want = want.Truncate(time.Minute).Add(time.Minute)
		}
		if got := v.Windows.Opens(from); !got.Equal(want) {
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
		if got := freezes.Thaws(utc(from)); !got.Equal(utc(want)) {
			t.Errorf("from %s it thaws at %v; want %s", from, got, want)
		}
	}
}
