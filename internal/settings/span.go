package settings

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/text/phrase"
)

// This file has the one grammar of window, freeze, schedule and override.

const (
	day = 24 * time.Hour
	// everyWeek has a bit for each of a month's five weeks.
	everyWeek = 1<<5 - 1
)

// A span is one range of dates, or else some hours that come again.
type span struct {
	from, until time.Time

	// days has, for each weekday, the weeks of the month in which the span starts on it.
	days          [7]uint8
	start, length time.Duration
	zone          *time.Location
}

func (s span) recurs() bool { return s.zone != nil }

var (
	dashes     = strings.NewReplacer("–", "-", "—", "-")
	clockForm  = `:? ?(\d\d?:\d\d)`
	hoursForm  = regexp.MustCompile(`^([A-Za-z](?:[A-Za-z ,-]|#\d)*?)?` + clockForm + ` ?- ?([A-Za-z]*)` + clockForm + `(?: ([\w/+-]+))?$`)
	momentForm = `(\d{4}-\d\d-\d\d(?:[Tt ]\d\d?:\d\d(?::\d\d)?(?:[Zz]|[+-]\d\d:\d\d)?)?)`
	rangeForm  = regexp.MustCompile(`^` + momentForm + `(?: ?\.\. ?` + momentForm + `)?(?: ([A-Za-z][\w/+-]*))?$`)
)

var errNoTime = errors.New("is not a time; expected one such as Mon-Fri 19:00-07:00, Sat-Sun 00:00-24:00, Sun#3 02:00-06:00, " +
	"Fri 20:00-Mon 07:00, 2026-11-27..2026-11-30 or 2026-11-27T06:00..2026-11-27T22:00, and then an optional time zone")

// plain gives a text single spaces and plain dashes.
func plain(text string) string { return strings.Join(strings.Fields(dashes.Replace(text)), " ") }

func parseSpan(text string) (s span, err error) {
	if match := rangeForm.FindStringSubmatch(text); match != nil {
		return parseRange(match[1], cmp.Or(match[2], match[1]), match[3])
	}
	match := hoursForm.FindStringSubmatch(text)
	if match == nil || !s.readDays(match[1]) || !s.readHours(match[1], match[2], match[3], match[4]) {
		return s, fmt.Errorf("%s %w", phrase.Quote(text), errNoTime)
	}
	s.zone, err = findZone(match[5])
	return s, err
}

// readDays reads "Sat", "Mon-Fri", "Fri-Mon", "Tue,Thu" or "Sun#3". Nothing means every day.
func (s *span) readDays(text string) bool {
	if text == "" || strings.EqualFold(text, "daily") {
		text = "Sun-Sat"
	}
	for item := range strings.SplitSeq(text, ",") {
		names, week, monthly := strings.Cut(item, "#")
		firstName, lastName, ranged := strings.Cut(names, "-")
		first, last, weeks := weekday(firstName), weekday(lastName), uint8(everyWeek)
		if !ranged {
			last = first
		}
		if monthly {
			n, _ := strconv.Atoi(trim(week))
			if ranged || n < 1 || n > 5 {
				return false
			}
			weeks = 1 << (n - 1)
		}
		if first < 0 || last < 0 {
			return false
		}
		for i := range (last-first+7)%7 + 1 {
			s.days[(first+i)%7] |= weeks
		}
	}
	return true
}

// readHours takes the end to be the first such time after the start. If the end names a day, the start must name just one.
func (s *span) readHours(startDay, from, endDay, to string) bool {
	start, startOK := timeOfDay(from)
	end, endOK := timeOfDay(to)
	cycle := day
	if endDay != "" {
		name, _, _ := strings.Cut(startDay, "#")
		first, last := weekday(name), weekday(endDay)
		if first < 0 || last < 0 || strings.Contains(startDay, ",") {
			return false
		}
		end, cycle = end+time.Duration(last-first)*day, 7*day
	}
	s.start, s.length = start, end-start
	if s.length < 0 {
		s.length += cycle
	}
	return startOK && endOK && start < day && s.length > 0
}

func timeOfDay(text string) (time.Duration, bool) {
	clock, err := time.Parse("15:04", text)
	if err != nil {
		return day, text == "24:00"
	}
	return clock.Sub(clock.Truncate(day)), true
}

func weekday(name string) time.Weekday {
	name = strings.ToLower(trim(name))
	for d := time.Sunday; d <= time.Saturday; d++ {
		if len(name) >= 3 && strings.HasPrefix(strings.ToLower(d.String()), name) {
			return d
		}
	}
	return -1
}

func parseRange(first, last, zoneName string) (s span, err error) {
	zone, err := findZone(zoneName)
	if err != nil {
		return s, err
	}
	if s.from, err = parseMoment(first, zone, false); err != nil {
		return s, err
	}
	if s.until, err = parseMoment(last, zone, true); err == nil && !s.until.After(s.from) {
		err = errors.New("the end is not after the start; expected FROM..UNTIL")
	}
	return s, err
}

// parseMoment reads a date or a time. As the end of a range, a date includes its whole day.
func parseMoment(text string, zone *time.Location, end bool) (time.Time, error) {
	usual := strings.ReplaceAll(strings.ToUpper(text), " ", "T")
	usual, midnight := strings.CutSuffix(usual, "T24:00")
	if date, err := time.Parse(time.DateOnly, usual); err == nil {
		if end || midnight {
			date = date.AddDate(0, 0, 1)
		}
		return firstAt(date, zone), nil
	}
	for _, layout := range []string{"2006-01-02T15:04", "2006-01-02T15:04:05"} {
		if wall, err := time.Parse(layout, usual); err == nil {
			return firstAt(wall, zone), nil
		}
		if at, err := time.Parse(layout+"Z07:00", usual); err == nil {
			return at.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("the calendar has no %s", phrase.Quote(text))
}
