package settings

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// MostEntries is the limit of one schedule.
const MostEntries = 50

const expectsSchedule = "entries of a time and then sizes, such as Mon-Fri 19:00-07:00 Europe/Berlin min=0 desired=0 max=1 " +
	"or 2026-11-27..2026-11-30 min=40; up to 50, separated by semicolons; or none"

// An Entry is sizes for a time.
type Entry struct {
	Text  string
	Sizes group.Resize
	span  span
}

var (
	firstSize = regexp.MustCompile(`[A-Za-z][\w-]*\s*=`)
	sizeForm  = regexp.MustCompile(`^([A-Za-z][\w-]*)\s*==?\s*([^\s,]*)[\s,]*`)
	untilForm = regexp.MustCompile(`^(?:((?:[01]?\d|2[0-3]):[0-5]\d)|` + momentForm + `)(?: ([A-Za-z][\w/+-]*))?$`)
)

func readSchedule(into *[]Entry, text string) bool {
	var err error
	*into, err = ParseSchedule(text)
	return err == nil
}

// ParseSchedule reads the value of schedule or override. Its error quotes the first entry that is wrong.
func ParseSchedule(text string) ([]Entry, error) { return parseEntries(text) }

var parseEntries = rememberedList(func(text string) ([]Entry, error) {
	if readKeyword(new(string), text, "none", "off") {
		return nil, nil
	}
	var entries []Entry
	for _, item := range Split(Schedule, text) {
		item = plain(item)
		if len(entries) == MostEntries {
			return nil, fmt.Errorf("the entry %s is past the limit; expected up to %d entries", phrase.Quote(item), MostEntries)
		}
		entry, err := parseEntry(item)
		if err != nil {
			return nil, fmt.Errorf("in the entry %s, %w", phrase.Quote(item), err)
		}
		entries = append(entries, entry)
	}
	if len(entries) == 0 {
		return nil, errors.New("expected " + expectsSchedule)
	}
	return entries, nil
})

func parseEntry(text string) (e Entry, err error) {
	at := firstSize.FindStringIndex(text)
	if at == nil {
		return e, errors.New("there is no size; expected min=, desired= or max= after the time")
	}
	if e.Sizes, err = parseSizes(text[at[0]:]); err != nil {
		return e, err
	}
	e.Text = text
	e.span, err = parseSpan(strings.TrimRight(text[:at[0]], " ,:"))
	return e, err
}

func parseSizes(text string) (r group.Resize, err error) {
	for text != "" {
		match := sizeForm.FindStringSubmatch(text)
		if match == nil {
			return r, fmt.Errorf("%s is not a size; expected the time first, and a semicolon between entries", phrase.Quote(text))
		}
		text = text[len(match[0]):]
		switch size := SizeIn(&r, Name(strings.ToLower(match[1]))); {
		case size == nil:
			return r, fmt.Errorf("there is no size %s; expected min, desired or max", phrase.Quote(match[1]))
		case *size != nil:
			return r, fmt.Errorf("%s is given twice", match[1])
		case !readSize(size, match[2]):
			return r, fmt.Errorf("%s is %s; expected %s", match[1], phrase.Quote(match[2]), expectsSize)
		}
	}
	return r, r.Contradiction()
}

// ParseUntil reads the end of a range, with an optional time zone. A date includes its whole day, and a time of day means the next.
func ParseUntil(text string, now time.Time) (time.Time, error) {
	match := untilForm.FindStringSubmatch(plain(Clean(text)))
	if match == nil {
		return time.Time{}, errors.New("expected a time such as 18:00, 2026-11-30T18:00 or 2026-11-30, and an optional time zone")
	}
	zone, err := findZone(match[3])
	if err != nil {
		return time.Time{}, err
	}
	if match[1] == "" {
		return parseMoment(match[2], zone, true)
	}
	clock, _ := timeOfDay(match[1]) // The pattern admits no other.
	today := onClock(now, zone).Truncate(day).Add(clock)
	if at := firstAt(today, zone); at.After(now) {
		return at, nil
	}
	return firstAt(today.Add(day), zone), nil
}

// Sizes are the settings that are sizes, in their usual order.
var Sizes = []Name{Min, Desired, Max}

// SizeIn is the place of one of Sizes in a call, or nil for another name.
func SizeIn(r *group.Resize, name Name) **int {
	if i := slices.Index(Sizes, name); i >= 0 {
		return []**int{&r.Min, &r.Desired, &r.Max}[i]
	}
	return nil
}
