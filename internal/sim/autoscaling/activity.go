package autoscaling

import (
	"fmt"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// activity is an entry in a group's scaling history.
type activity struct {
	id                 string
	group              *Group
	description, cause string
	status, message    string
	zone               int
	start, end         time.Time
}

func (g *Group) begin(description, cause string, zone int) *activity {
	e := g.service.engine
	a := &activity{id: e.UUID(), group: g, description: description, cause: cause, status: "InProgress", zone: zone, start: e.Now()}
	g.activities = append(g.activities, a)
	return a
}

func (g *Group) finish(a *activity, status, message string) {
	a.status, a.message, a.end = status, message, g.service.engine.Now()
}

// announce sends the event for an activity on an instance, or on none if the launch failed.
func (g *Group) announce(detailType string, a *activity, instance, origin, destination string) {
	resources, status := []string{g.ARN}, a.status
	if instance != "" {
		resources = append(resources, g.service.network.Home.ARN("ec2", "instance/"+instance))
	}
	if a.end.IsZero() {
		status = "InProgress" // AWS's own examples of the success events say so.
	}
	g.service.emit(wire.Event{
		Source:     "aws.autoscaling",
		DetailType: detailType,
		Resources:  resources,
		Detail: map[string]any{
			"StatusCode":           status,
			"StatusMessage":        a.message,
			"AutoScalingGroupName": g.Name,
			"EC2InstanceId":        instance,
			"Description":          a.description,
			"ActivityId":           a.id,
			"RequestId":            a.id,
			"StartTime":            timestamp(a.start),
			"EndTime":              timestamp(g.service.engine.Now()),
			"Details":              map[string]string{"Availability Zone": g.Zones[a.zone], "Subnet ID": subnet(a.zone)},
			"Cause":                a.cause,
			"Origin":               origin,
			"Destination":          destination,
		},
	})
}

// Subnets returns the group's subnets, one in each of its zones.
func (g *Group) Subnets() []string { return Subnets(len(g.Zones)) }

// Subnets returns the subnets of the Region's first zones.
func Subnets(zones int) []string {
	subnets := make([]string, min(zones, MaxZones))
	for zone := range subnets {
		subnets[zone] = subnet(zone)
	}
	return subnets
}

func subnet(zone int) string { return fmt.Sprintf("subnet-0123456789abcdef%x", 0xa+zone) }

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }
