package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The types in this file are written as one scalar. The error of each
// UnmarshalText completes the sentence "expected ...".

const day = 24 * time.Hour

// Duration is a length of time, such as 90s, 1h30m or 3d.
type Duration time.Duration

var durationSyntax = regexp.MustCompile(`^(?:(\d{1,4}(?:\.\d+)?)d)?(\d[\d.hms]*)?$`)

// UnmarshalText reads what time.ParseDuration does, and days.
func (d *Duration) UnmarshalText(text []byte) error {
	want := fmt.Errorf("a duration such as 30s, 90m, 12h or 3d, up to %v", MaxRun)
	parts := durationSyntax.FindStringSubmatch(strings.ToLower(strings.ReplaceAll(string(text), " ", "")))
	if parts == nil || parts[0] == "" {
		return want
	}
	days, daysErr := strconv.ParseFloat("0"+parts[1], 64)
	rest, restErr := time.ParseDuration(cmp.Or(parts[2], "0"))
	total := time.Duration(days*float64(day)) + rest
	if daysErr != nil || restErr != nil || total < 0 || Duration(total) > MaxRun {
		return want
	}
	*d = Duration(total)
	return nil
}

// String gives the duration without its empty units: 1d12h, 5m, 0s.
func (d Duration) String() string {
	var text string
	rest := time.Duration(d)
	for _, unit := range []struct {
		size   time.Duration
		suffix string
	}{{day, "d"}, {time.Hour, "h"}, {time.Minute, "m"}} {
		if rest >= unit.size {
			text += strconv.FormatInt(int64(rest/unit.size), 10) + unit.suffix
			rest %= unit.size
		}
	}
	if rest > 0 || text == "" {
		text += strconv.FormatFloat(rest.Seconds(), 'f', -1, 64) + "s"
	}
	return text
}

// Instant is a point in time, kept in UTC.
type Instant struct{ time.Time }

// UnmarshalText reads a date or a timestamp. One without a zone is in UTC.
func (i *Instant) UnmarshalText(text []byte) error {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly} {
		t, err := time.Parse(layout, strings.Replace(strings.ToUpper(string(text)), " ", "T", 1))
		if err == nil && t.Year() >= 2000 && t.Year() < 2200 {
			i.Time = t.UTC()
			return nil
		}
	}
	return errors.New("a time such as 2026-03-02T09:00:00Z, in the years 2000 to 2199")
}

func (i Instant) String() string { return i.Format(time.RFC3339Nano) }

// Share is a probability from 0 to 1.
type Share float64

// UnmarshalText reads 0.1 or 10%.
func (s *Share) UnmarshalText(text []byte) error {
	number, percent := strings.CutSuffix(string(text), "%")
	value, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if percent {
		value /= 100
	}
	if err == nil && value >= 0 && value <= 1 {
		*s = Share(value)
		return nil
	}
	return errors.New("a share from 0 to 1, such as 0.1 or 10%")
}

func (s Share) String() string { return strconv.FormatFloat(float64(s), 'f', -1, 64) }

// Size is a group's sizes, written min/desired/max.
type Size struct{ Min, Desired, Max int }

// UnmarshalText reads sizes that EKS would accept.
func (s *Size) UnmarshalText(text []byte) error {
	want := fmt.Errorf("min/desired/max such as 3/5/50, in rising order, with max from 1 to %d", MaxNodes)
	parts := strings.Split(string(text), "/")
	if len(parts) != 3 {
		return want
	}
	for i, field := range []*int{&s.Min, &s.Desired, &s.Max} {
		n, ok := wholeNumber(parts[i])
		if !ok {
			return want
		}
		*field = int(n)
	}
	if s.Min < 0 || s.Min > s.Desired || s.Desired > s.Max || s.Max < 1 || s.Max > MaxNodes {
		return want
	}
	return nil
}

func (s Size) String() string { return fmt.Sprintf("%d/%d/%d", s.Min, s.Desired, s.Max) }

// Unavailable is how many nodes an update replaces at a time.
type Unavailable struct {
	N       int
	Percent bool
}

// UnmarshalText reads 4 or 33%.
func (u *Unavailable) UnmarshalText(text []byte) error {
	number, percent := strings.CutSuffix(string(text), "%")
	n, ok := wholeNumber(number)
	if !ok || n < 1 || n > 100 {
		return errors.New("a number of nodes from 1 to 100, or a percentage such as 33%")
	}
	*u = Unavailable{N: int(n), Percent: percent}
	return nil
}

func (u Unavailable) String() string {
	if u.Percent {
		return strconv.Itoa(u.N) + "%"
	}
	return strconv.Itoa(u.N)
}

// wholeNumber reads a decimal number, and takes 5.0 for 5.
func wholeNumber(text string) (int64, bool) {
	whole, fraction, _ := strings.Cut(strings.TrimSpace(text), ".")
	n, err := strconv.ParseInt(whole, 10, 64)
	return n, err == nil && strings.Trim(fraction, "0") == ""
}

// Entry is one key of a Map with its value.
type Entry[T any] struct {
	Key   string
	Value T
}

// Map is a YAML mapping that keeps the order in which it was written.
type Map[T any] []Entry[T]

// Get returns the value of key.
func (m Map[T]) Get(key string) (value T, ok bool) {
	for _, entry := range m {
		if entry.Key == key {
			return entry.Value, true
		}
	}
	return value, false
}

// All gives the keys and values in order.
func (m Map[T]) All() iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for _, entry := range m {
			if !yield(entry.Key, entry.Value) {
				return
			}
		}
	}
}

func (Map[T]) isMap() {}
