package settings

import (
	"cmp"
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

// An Entry is sizes for a time: a window, or else one range.
type Entry struct {
	Text  string
	Sizes group.Resize

	window      *window
	from, until time.Time
}

var (
	firstSize  = regexp.MustCompile(`[A-Za-z][\w-]*\s*=`)
	sizeForm   = regexp.MustCompile(`^([A-Za-z][\w-]*)\s*==?\s*([^\s,]*)[\s,]*`)
	momentForm = `(\d{4}-\d\d-\d\d(?:[Tt ]\d\d?:\d\d(?::\d\d)?(?:[Zz]|[+-]\d\d:\d\d)?)?)`
	rangeForm  = regexp.MustCompile(`^` + momentForm + `(?: ?\.\. ?` + momentForm + `)?(?: ([A-Za-z][\w/+-]*))?$`)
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
	for _, item := range Split(Schedule, dashes.Replace(text)) {
		item = strings.Join(strings.Fields(item), " ")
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
	return e, e.readTime(strings.TrimRight(text[:at[0]], " ,:"))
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

func (e *Entry) readTime(text string) error {
	if match := rangeForm.FindStringSubmatch(text); match != nil {
		return e.readRange(match[1], match[2], match[3])
	}
	w, ok := readWindow(text)
	e.window = &w
	if ok {
		return nil
	}
	if err := zoneFault(text); err != nil {
		return err
	}
	return fmt.Errorf("%s is not a time; expected one such as Mon-Fri 19:00-07:00, Sat-Sun 00:00-24:00, "+
		"2026-11-27..2026-11-30 or 2026-11-27T06:00..2026-11-27T22:00, and then an optional time zone", phrase.Quote(text))
}

func (e *Entry) readRange(first, last, zoneName string) error {
	zone, err := findZone(zoneName)
	if err != nil {
		return err
	}
	if e.from, err = parseMoment(first, zone, false); err != nil {
		return err
	}
	if e.until, err = parseMoment(cmp.Or(last, first), zone, true); err == nil && !e.until.After(e.from) {
		err = errors.New("the end is not after the start; expected FROM..UNTIL")
	}
	return err
}

// ParseUntil reads the end of a range, with an optional time zone. A date includes its whole day, and a time of day means the next.
func ParseUntil(text string, now time.Time) (time.Time, error) {
	text = strings.Join(strings.Fields(Clean(text)), " ")
	clock, zoneName, _ := strings.Cut(text, " ")
	restOfDay := strings.TrimSpace(clock + "-24:00 " + zoneName)
	if err := zoneFault(restOfDay); err != nil {
		return time.Time{}, err
	}
	if w, ok := readWindow(restOfDay); ok {
		from, until := w.period(now)
		if !from.After(now) {
			from, _ = w.period(until)
		}
		return from, nil
	}
	match := rangeForm.FindStringSubmatch(text)
	if match == nil || match[2] != "" {
		return time.Time{}, errors.New("expected a time such as 18:00, 2026-11-30T18:00 or 2026-11-30, and an optional time zone")
	}
	zone, err := findZone(match[3])
	if err != nil {
		return time.Time{}, err
	}
	return parseMoment(match[1], zone, true)
}

// parseMoment reads a date or a time. As the end of a range, a date includes its whole day.
func parseMoment(text string, zone *time.Location, end bool) (time.Time, error) {
	usual := strings.ReplaceAll(strings.ToUpper(text), " ", "T")
	usual, midnight := strings.CutSuffix(usual, "T24:00")
	if day, err := time.Parse(time.DateOnly, usual); err == nil {
		if end || midnight {
			day = day.AddDate(0, 0, 1)
		}
		return firstAt(day, zone), nil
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

// Sizes are the settings that are sizes, in their usual order.
var Sizes = []Name{Min, Desired, Max}

// SizeIn is the place of one of Sizes in a call, or nil for another name.
func SizeIn(r *group.Resize, name Name) **int {
	if i := slices.Index(Sizes, name); i >= 0 {
		return []**int{&r.Min, &r.Desired, &r.Max}[i]
	}
	return nil
}
