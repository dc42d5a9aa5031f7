package upgrade

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/sim/autoscaling"
	"github.com/nodetend/nodetend/internal/sim/eks"
	"github.com/nodetend/nodetend/internal/sim/world"
)

// names numbers a world's random ids in the order in which they appear. A recording holds "<instance-3>" for the third
// instance's id, so it fits any run that takes the same course.
type names struct {
	world  *world.World
	byID   map[string]string
	counts map[string]int
}

func watchNames(w *world.World) *names {
	n := &names{world: w, byID: map[string]string{}, counts: map[string]int{}}
	n.scan()
	for _, site := range w.Sites() {
		site.AutoScaling.OnInstance(func(*autoscaling.Instance) { n.scan() })
		site.EKS.OnStatus(func(*eks.Nodegroup) { n.scan() })
	}
	return n
}

// asgs returns the Auto Scaling groups of every site.
func asgs(w *world.World) (all []*autoscaling.Group) {
	for _, site := range w.Sites() {
		all = append(all, site.AutoScaling.Groups()...)
	}
	return all
}

func (n *names) scan() {
	for _, site := range n.world.Sites() {
		n.scanSite(site)
	}
}

func (n *names) scanSite(site *world.World) {
	for _, asg := range site.AutoScaling.Groups() {
		n.add("asg", strings.Split(asg.ARN, ":")[6])
		for _, i := range asg.Instances() {
			n.add("instance", i.ID)
		}
		if nodegroup := site.EKS.Owner(asg); nodegroup != nil {
			n.add("nodegroup", nodegroup.ARN[strings.LastIndexByte(nodegroup.ARN, '/')+1:])
			n.add("template", asg.Template().ID)
			for _, u := range nodegroup.Updates() {
				n.add("update", u.ID)
				n.add("update-hash", shortHash(u.ID))
			}
		}
	}
}

func (n *names) add(kind, id string) {
	if n.byID[id] == "" {
		n.counts[kind]++
		n.byID[id] = fmt.Sprintf("<%s-%d>", kind, n.counts[kind])
	}
}

// current adds the hash of each ASG's members as they are now, which an order may carry.
func (n *names) current() map[string]string {
	n.scan()
	all := maps.Clone(n.byID)
	for _, asg := range asgs(n.world) {
		all[membersHash(asg)] = "<members-of-" + n.byID[strings.Split(asg.ARN, ":")[6]][1:]
	}
	return all
}

// fill replaces names with their ids.
func (n *names) fill(text []byte) string {
	var pairs []string
	for id, name := range n.current() {
		pairs = append(pairs, name, id)
	}
	return strings.NewReplacer(pairs...).Replace(string(text))
}

// fleet describes the ASGs without any id.
func (n *names) fleet() string {
	var groups []string
	for _, asg := range asgs(n.world) {
		text := asg.Sizes().String()
		for _, i := range asg.Instances() {
			text += " " + strings.TrimSuffix(strings.TrimPrefix(n.byID[i.ID], "<instance-"), ">")
			if !i.Live() {
				text += "-"
			}
		}
		groups = append(groups, text)
	}
	slices.Sort(groups)
	return strings.Join(groups, ", ")
}

// shortHash and membersHash give what the releases stored, so they must not follow changes to the product.
func shortHash(text string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text+"\x00"))) }

func membersHash(asg *autoscaling.Group) string {
	var members []string
	for _, i := range asg.Instances() {
		if i.Live() {
			members = append(members, fmt.Sprintf("{%s %s %s %s launch template version %d %t}",
				i.ID, i.Zone, i.State, i.Template.InstanceType, i.Template.Version, i.Protected))
		}
	}
	slices.Sort(members)
	return shortHash(fmt.Sprint(members))
}
