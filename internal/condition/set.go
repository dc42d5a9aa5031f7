package condition

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/notice"
)

// Told is the stored set: for each topic, the code and a hash of the cause that were last told of.
type Told map[string]string

// Has reports whether a condition of a kind has been told, and has not ended. The kind's topic must have no arguments.
func (t Told) Has(e *Entry) bool { return t[e.Topic] != "" }

// End is for the one kind of condition that no rule ends.
func (t Told) End(e *Entry) { delete(t, e.Topic) }

// Knows reports whether this very condition has been told. Format 2 stored a hash alone, often of a sentence that has since
// been reworded. Such a value stands for whatever is found under its topic, unless it may be left from long ago.
func (t Told) Knows(c *Condition) bool {
	code, cause, coded := strings.Cut(t[c.topic()], ":")
	if coded {
		return cause == c.cause() && (code == string(c.Code) || c.Entry().AnyCode)
	}
	if c.Entry().Stays {
		return code == c.cause()
	}
	return code != ""
}

func (c *Condition) topic() string { return c.fill(c.Entry().Topic) }
func (c *Condition) cause() string { return group.ShortHash(c.fill(c.Entry().Cause)) }

// Set collects what one decision concludes. Its zero value is empty, and adding nil adds nothing.
type Set struct {
	// standing are shown, and telling are told. Most conditions are in both.
	standing, telling []*Condition
	// These hold prefixes of topics.
	checked, unsure, ended []string
}

// Found adds a condition that stands: status shows it, and its notice is sent unless it has been.
func (s *Set) Found(c *Condition) {
	s.Show(c)
	s.Tell(c)
}

// Show adds a condition for status alone.
func (s *Set) Show(c *Condition) {
	same := func(other *Condition) bool { return other.Code == c.Code && maps.Equal(other.Args, c.Args) }
	if c != nil && !slices.ContainsFunc(s.standing, same) {
		s.standing = append(s.standing, c)
	}
}

// Tell adds an event, or a condition that is worth a notice although it is not what status should say of the group.
func (s *Set) Tell(c *Condition) {
	if c != nil {
		s.telling = append(s.telling, c)
	}
}

// Checked says that the decision has looked at a whole area. What it has not found there has ended, and is told again if it returns.
func (s *Set) Checked(area string) { s.checked = append(s.checked, area) }

// Unsure spares from Checked the topics with a prefix, which the decision had no way to look at.
func (s *Set) Unsure(prefix string) { s.unsure = append(s.unsure, prefix) }

// UnsureOf is Unsure for the conditions of some kinds.
func (s *Set) UnsureOf(kinds ...*Entry) {
	for _, e := range kinds {
		s.Unsure(e.fixedTopic())
	}
}

// UnsureOfHolds is for a change that is held. An earlier gate may merely be hiding the holds that were told before.
func (s *Set) UnsureOfHolds() {
	for _, e := range catalogue {
		if e.Kind == Hold && e.Notice != "" && !e.AlwaysAsked {
			s.UnsureOf(e)
		}
	}
}

// Ended says that no condition stands any more under the topic of a kind, unless this decision finds one.
func (s *Set) Ended(e *Entry) { s.ended = append(s.ended, e.fixedTopic()) }

// Describe gives each condition further arguments, which any of them may use.
func (s *Set) Describe(args ...any) {
	for _, list := range [][]*Condition{s.standing, s.telling} {
		for i, c := range list {
			list[i] = c.And(args...)
		}
	}
}

// Standing lists the conditions that status shows.
func (s *Set) Standing() []*Condition { return s.standing }

// LookAgain lists the moments at which time alone changes one of the conditions.
func (s *Set) LookAgain(now time.Time) (moments []time.Time) {
	for _, c := range slices.Concat(s.standing, s.telling) {
		moments = append(moments, c.LookAgain(now))
	}
	return moments
}

// News is the difference from the stored set: the conditions to tell now, in order, and the set to store with their notices.
func (s *Set) News(before Told, now time.Time) (news []*Condition, after Told) {
	after, found := Told{}, map[string]bool{}
	for _, c := range s.telling {
		switch topic := c.topic(); {
		case !c.Tells(now):
		case c.Entry().Kind == Event:
			news = append(news, c)
		case !found[topic]: // Two would displace each other, and be told again in every decision.
			found[topic], after[topic] = true, string(c.Code)+":"+c.cause()
			if !before.Knows(c) {
				news = append(news, c)
			}
		}
	}
	for topic, identity := range before {
		if !found[topic] && !s.isOver(topic) {
			after[topic] = identity
		}
	}
	return news, after
}

func (s *Set) isOver(topic string) bool {
	covers := func(prefix string) bool { return strings.HasPrefix(topic, prefix) }
	if slices.ContainsFunc(s.ended, covers) {
		return true
	}
	return slices.ContainsFunc(s.checked, covers) && !slices.ContainsFunc(s.unsure, covers)
}

// Post puts the notices of the News in an outbox, with the set that they leave. It returns the News.
func (s *Set) Post(outbox *notice.Outbox, ref group.Ref, now time.Time) []*Condition {
	news, after := s.News(outbox.Told, now)
	for _, c := range news {
		// A nanosecond each keeps one decision's notices in order in the history.
		outbox.Pending = append(outbox.Pending, c.Notice(now.Add(time.Duration(len(outbox.Pending))), ref))
	}
	if !maps.Equal(after, outbox.Told) {
		outbox.Told = after
	}
	return news
}
