package notice

import (
	"slices"
	"time"
)

// Outbox holds a group's unsent notices. It is stored in the same transaction as
// the state that they describe, so a crash loses neither without the other.
type Outbox struct {
	Pending []Notice `json:"pending,omitempty"`
	// Told is the stored set of conditions, which package condition reads and writes.
	Told map[string]string `json:"told,omitempty"`
	// Undelivered are in the history, and hold up no work.
	Undelivered []Delivery `json:"undelivered,omitempty"`
}

// Destination is a place that notices are sent to.
type Destination string

// The destinations.
const (
	Bus  Destination = "EventBridge"
	Chat Destination = "chat"
	Mail Destination = "SNS"
)

// Sender is the stack that notices come from. Its Site and its ChatTopic may be empty.
type Sender struct {
	Root, Site, Topic, ChatTopic string
	// ChatAll sends every notice to the chat, and not only those that need a person.
	ChatAll bool
}

// Delivery is a notice that some destinations have yet to take.
type Delivery struct {
	Notice Notice        `json:"notice"`
	To     []Destination `json:"to"`
	// Next is the time of the next try.
	Next time.Time `json:"next"`
}

// Postpone keeps a notice for the destinations that did not take it. The wait doubles at each try, and after a day there is no other.
// Only the newest are kept, since the outbox is one item.
func (o *Outbox) Postpone(n Notice, to []Destination, now time.Time) {
	const firstWait, giveUp, most = time.Minute, 24 * time.Hour, 20
	if age := now.Sub(n.Time); len(to) > 0 && age < giveUp {
		o.Undelivered = append(o.Undelivered, Delivery{n, to, now.Add(max(age, firstWait)).UTC()})
		o.Undelivered = o.Undelivered[max(0, len(o.Undelivered)-most):]
	}
}

// Due reports whether it is time to try a delivery again.
func (o *Outbox) Due(now time.Time) bool { return slices.ContainsFunc(o.Undelivered, dueAt(now)) }

// TakeDue removes the first delivery that is Due, and reports whether there was one.
func (o *Outbox) TakeDue(now time.Time) (Delivery, bool) {
	i := slices.IndexFunc(o.Undelivered, dueAt(now))
	if i < 0 {
		return Delivery{}, false
	}
	d := o.Undelivered[i]
	o.Undelivered = slices.Delete(o.Undelivered, i, i+1)
	return d, true
}

func dueAt(now time.Time) func(Delivery) bool {
	return func(d Delivery) bool { return !d.Next.After(now) }
}
