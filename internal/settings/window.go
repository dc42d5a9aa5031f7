package settings

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const minutesPerDay = 24 * 60

// A window is open on the wall clock of its zone, from a time on each of its days.
type window struct {
	days     [7]bool
	from, to int // minutes after midnight; to <= from runs into the next day
	zone     *time.Location
}

// Windows are the times at which updates may start. None means always.
type Windows []window

// Open reports whether any window is open.
func (ws Windows) Open(at time.Time) bool {
	return len(ws) == 0 || slices.ContainsFunc(ws, func(w window) bool { return w.open(at) })
}

func (w window) open(at time.Time) bool {
	local := at.In(w.zone)
	day, minute := local.Weekday(), local.Hour()*60+local.Minute()
	if w.from < w.to {
		return w.days[day] && w.from <= minute && minute < w.to
	}
	openedToday := w.days[day] && minute >= w.from
	openedYesterday := w.days[(day+6)%7] && minute < w.to
	return openedToday || openedYesterday
}

// Opens is the first moment, from the one given, at which a window is open.
func (ws Windows) Opens(from time.Time) time.Time {
	if ws.Open(from) {
		return from
	}
	var first time.Time
	for _, w := range ws {
		if at := w.opens(from); first.IsZero() || at.Before(first) {
			first = at
		}
	}
	return first
}

// opens walks the clock in place of doing date arithmetic, so that an hour that
// daylight saving skips or repeats is treated exactly as open treats it. Zones
// shift on quarter hours, so only those and the window's own start need a look.
func (w window) opens(from time.Time) time.Time {
	const quarter = 15 * time.Minute
	for at := from.Truncate(quarter); ; at = at.Add(quarter) {
		for _, candidate := range []time.Time{at, at.Add(time.Duration(w.from%15) * time.Minute)} {
			if candidate.After(from) && w.open(candidate) {
				return candidate
			}
		}
	}
}

var (
	windowForm = regexp.MustCompile(`^([A-Za-z][A-Za-z ,-]*?)?\s*(\d\d?):(\d\d)\s*-\s*(\d\d?):(\d\d)(?:\s+([\w/+-]+))?$`)
	dashes     = strings.NewReplacer("–", "-", "—", "-")
)

func readWindows(v *Values, text string) (ok bool) {
	v.Windows, ok = parseWindows(text)
	return ok
}

var parseWindows = rememberedList(func(text string) (windows []window, ok bool) {
	if strings.EqualFold(text, "always") {
		return nil, true
	}
	for _, item := range windowItems(text) {
		w, ok := readWindow(item)
		if !ok {
			return nil, false
		}
		windows = append(windows, w)
	}
	// "none" could mean always or never, so it is refused.
	return windows, len(windows) > 0
})

func windowItems(text string) []string {
	items := Items(dashes.Replace(text), ';')
	for i, item := range items {
		items[i] = strings.Join(strings.Fields(item), " ")
	}
	return items
}

// zoneFault says what is wrong with the first time zone in some windows that can't be used.
func zoneFault(text string) error {
	for _, item := range windowItems(text) {
		match := windowForm.FindStringSubmatch(item)
		if match == nil {
			continue
		}
		if _, err := findZone(match[6]); err != nil {
			return err
		}
	}
	return nil
}

func readWindow(text string) (w window, ok bool) {
	match := windowForm.FindStringSubmatch(text)
	if match == nil {
		return w, false
	}
	var fromOK, toOK, daysOK bool
	w.days, daysOK = readDays(match[1])
	w.from, fromOK = readTimeOfDay(match[2], match[3])
	w.to, toOK = readTimeOfDay(match[4], match[5])
	w.zone, _ = findZone(match[6]) // zoneFault gives the reason.
	return w, daysOK && fromOK && toOK && w.from < minutesPerDay && w.from != w.to && w.zone != nil
}

func readTimeOfDay(hours, minutes string) (int, bool) {
	h, _ := strconv.Atoi(hours) // the pattern admits only digits
	m, _ := strconv.Atoi(minutes)
	return h*60 + m, m < 60 && h*60+m <= minutesPerDay
}

// readDays reads "Sat", "Mon-Fri", "Fri-Mon" or "Tue,Thu". Nothing means every day.
func readDays(text string) (days [7]bool, ok bool) {
	if text == "" || strings.EqualFold(text, "daily") {
		text = "Sun-Sat"
	}
	for span := range strings.SplitSeq(text, ",") {
		firstName, lastName, ranged := strings.Cut(span, "-")
		if !ranged {
			lastName = firstName
		}
		first, last := weekday(firstName), weekday(lastName)
		if first < 0 || last < 0 {
			return days, false
		}
		for day := first; day != last; day = (day + 1) % 7 {
			days[day] = true
		}
		days[last] = true
	}
	return days, true
}

func weekday(name string) time.Weekday {
	name = strings.ToLower(trim(name))
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(name) >= 3 && strings.HasPrefix(strings.ToLower(day.String()), name) {
			return day
		}
	}
	return -1
}
