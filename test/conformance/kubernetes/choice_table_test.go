//go:build conformance

package kubernetes_test

import "time"

// besideTheEmptiest has a pod to follow on a1, which a count of pods would choose.
const besideTheEmptiest = `
	Node a1
	Node a2
	Deployment web on=a2,a2,a2
	`

const twoDatabases = `
	StatefulSet db on=a1 volume=zonal
	StatefulSet queue on=a2 volume=zonal
	Node b1
	`

var volumeChoices = []choice{
	{name: "a zonal volume keeps its zone's node", desired: 2, went: "b1", evicted: "web", cluster: `
		Node a1
		Node b1
		Node c1
		StatefulSet db on=a1 volume=zonal
		Deployment web on=b1,b1,c1,c1,c1`},
	{name: "the zone's other node has no free attachment", desired: 2, refusal: []string{"/db-0"}, cluster: twoDatabases + `
		Node a1 attachments=1
		Node a2 attachments=1`},
	{name: "the zone's other node has a free attachment", desired: 2, went: "a2", evicted: "queue", cluster: twoDatabases + `
		Node a1 attachments=2
		Node a2 attachments=1`},
	{name: "a local volume is on the emptiest node", desired: 1, went: "a2", evicted: "web", fewest: map[string]int{"web": 2},
		cluster: besideTheEmptiest + `StatefulSet db on=a1 volume=local`},
	{name: "a pod is not in its own way on a ReadWriteOncePod volume", desired: 1, went: "a1", evicted: "db wiki", cluster: `
		Node a1
		Node a2
		StatefulSet db on=a1 volume=zonal single-writer
		Deployment wiki on=a1 volume=zonal single-writer
		StatefulSet fixed on=a2 volume=local`},
	{name: "a node goes once its volume has detached", desired: 2, goal: outdated("a1"), play: detachAfter(80 * time.Second),
		went: "a1", evicted: "db", soonest: 80 * time.Second, latest: 115 * time.Second, cluster: twoDatabases + "Node a1\nNode a2"},
	{name: "a node goes if its volume never detaches", desired: 2, goal: outdated("a1"), play: detachAfter(time.Hour),
		went: "a1", evicted: "db", soonest: 2 * time.Minute, latest: 3 * time.Minute, cluster: twoDatabases + "Node a1\nNode a2"},

	{name: "under 917697a's manifest, a claim holds its node", identity: withoutOwners, desired: 1,
		went: "a2", evicted: "web", cluster: besideTheEmptiest + `StatefulSet db on=a1,a1 volume=zonal`},
	{name: "without rights to storage, a claim holds its node", identity: withoutStorage, desired: 1,
		went: "a2", evicted: "web", cluster: besideTheEmptiest + `StatefulSet db on=a1,a1 volume=zonal`},
	{name: "under 917697a's manifest, the refusal says what to run", identity: withoutOwners, desired: 2,
		refusal: []string{"/db-0", "nodetend connect"}, cluster: twoDatabases + "Node a1\nNode a2"},
	{name: "without rights to storage, the refusal says what to run", identity: withoutStorage, desired: 2,
		refusal: []string{"/db-0", "nodetend connect"}, cluster: twoDatabases + "Node a1\nNode a2"},
	{name: "under 917697a's manifest, anti-affinity counts", identity: withoutOwners, desired: 2,
		refusal: []string{"/search-"}, cluster: threeZones + `StatefulSet search on=a1,b1,c1 apart=node`},
}

const threeZones = `
	Node a1
	Node b1
	Node c1
	`

var placementChoices = []choice{
	{name: "anti-affinity has one node too few", desired: 2, refusal: []string{"/search-"},
		cluster: threeZones + `StatefulSet search on=a1,b1,c1 apart=node`},
	{name: "anti-affinity by zone has one zone too few", desired: 1, refusal: []string{"/karpenter-"}, cluster: `
		Node a1
		Node b1
		Node b2 group=system
		Deployment karpenter on=a1,b2 apart=zone
		StatefulSet fixed on=b1 volume=local`},
	{name: "anti-affinity has a node to spare", desired: 3, goal: outdated("a1"), went: "a1", evicted: "karpenter search",
		fewest: map[string]int{"karpenter": 1, "search": 2}, cluster: threeZones + `
		Node a2
		Deployment karpenter on=a1,b1 apart=zone
		StatefulSet search on=a1,b1,c1 apart=node`},
	{name: "a zone spread finds the zone's other node full", desired: 3, refusal: []string{"/api-"}, cluster: threeZones + `
		Node a2
		Deployment api on=a1,b1,c1 cpu=1 spread=zone
		Deployment big on=a2 cpu=3.5`},
	{name: "a zone spread would count the cordoned last node of a zone", desired: 2, refusal: []string{"/api-"},
		cluster: threeZones + `Deployment api on=a1,b1,c1 spread=zone`},
	{name: "a zone spread that honours taints loses a zone", desired: 2, went: "a1|b1|c1", evicted: "api", fewest: map[string]int{"api": 2},
		cluster: threeZones + `Deployment api on=a1,b1,c1 spread=zone,Honor`},
	{name: "a host port is taken on every other node", desired: 2, refusal: []string{"/ingress-"},
		cluster: threeZones + `Deployment ingress on=a1,b1,c1 port=443`},
	{name: "a host port is taken by another workload", desired: 1, refusal: []string{"/ingress-"}, cluster: oneCanGo + `
		Deployment ingress on=a1 port=443
		Deployment proxy on=a2 port=443`},
	{name: "the pod to sit beside has a full node", desired: 1, refusal: []string{"/client-"}, cluster: oneCanGo + `
		Node b1 group=other
		Deployment cache on=b1 cpu=3
		Deployment client on=a1 cpu=2 beside=cache`},
	{name: "a pod moves with the one that it sits beside", desired: 1, goal: outdated("a1"), went: "a1", evicted: "cache client", cluster: `
		Node a1
		Node a2
		Deployment client on=a1 cpu=2 beside=cache
		Deployment cache on=a1`},
	{name: "a recycle has room in each zone", desired: 3, goal: outdated("a1", "b1", "c1"), went: "a1 b1 c1", evicted: "api coredns db",
		fewest: map[string]int{"api": 2, "coredns": 1, "db": 2}, cluster: threeZones + `
		Node a2
		Node b2
		Node c2
		DaemonSet agent
		Deployment api on=a1,b1,c1 cpu=1 spread=zone
		Deployment coredns on=a1,b1 priority=system-cluster-critical
		Budget coredns max=1
		StatefulSet db on=a1,b1,c1 cpu=2 volume=zonal apart=zone
		Budget db max=1`},
}

// oneCanGo leaves only a1 to be removed. a2 has 3 cores free.
const oneCanGo = `
	Node a1 cpu=8 disk=100Gi gpus=1
	Node a2
	StatefulSet fixed on=a2 cpu=1 volume=local
	`

// oneOfThreeCanGo adds a node with 1.5 cores free.
const oneOfThreeCanGo = oneCanGo + `
	Node a3
	StatefulSet stuck on=a3 cpu=2.5 volume=local
	`

var roomChoices = []choice{
	{name: "ephemeral storage does not fit", desired: 1, refusal: []string{"/build-"}, cluster: oneCanGo + `Deployment build on=a1 disk=50Gi`},
	{name: "no other node has a GPU", desired: 1, refusal: []string{"/model-"}, cluster: oneCanGo + `Deployment model on=a1 gpus=1`},
	{name: "a sidecar does not fit", desired: 1, refusal: []string{"/api-"}, cluster: oneCanGo + `Deployment api on=a1 cpu=2.5 sidecar=1`},
	{name: "overhead does not fit", desired: 1, refusal: []string{"/api-"}, cluster: oneCanGo + `Deployment api on=a1 cpu=2.5 runtime=vm`},
	{name: "no node takes more pods", desired: 1, refusal: []string{"/web-"}, cluster: `
		Node a1 pods=3
		Node a2 pods=3
		Deployment web on=a1,a1,a2,a2`},
	{name: "the large pod must go first", desired: 2, went: "a1", evicted: "little main", cluster: oneOfThreeCanGo + `
		Deployment little on=a1 cpu=1
		Deployment main on=a1 cpu=2.5`},
	{name: "the large pod must go first, and comes back only when it has ended", desired: 2, went: "a1", evicted: "little main",
		cluster: oneOfThreeCanGo + `
		Deployment little on=a1 cpu=1
		StatefulSet main on=a1 cpu=2.5`},
	{name: "the emptiest node's pod fits nowhere", desired: 1, went: "a2", evicted: "web", cluster: besideTheEmptiest + `
		Node b1 group=other cpu=1
		Deployment main on=a1 cpu=3.9`},
	{name: "an unrelated pod is Pending for a missing claim", desired: 1, went: "a1", evicted: "api", pending: "lost", cluster: oneCanGo + `
		Deployment api on=a1 cpu=2.5
		Deployment lost on=- cpu=3 volume=missing`},
	{name: "a placeholder needs no room", desired: 1, went: "a1", evicted: "spare", pending: "spare",
		cluster: oneCanGo + `Deployment spare on=a1 cpu=4 priority=placeholder`},
	{name: "a placeholder gives up its room", desired: 1, went: "a1", evicted: "api spare", pending: "spare", cluster: oneCanGo + `
		Deployment api on=a1 cpu=2.5
		Deployment spare on=a2 cpu=3 priority=placeholder`},
	{name: "another group's raise would make room", desired: 1, refusal: []string{"/api-", "roomy"}, cluster: oneCanGo + `
		Deployment api on=a1 cpu=6
		Node b1 group=roomy cpu=8
		Deployment batch on=b1 cpu=7`},
	{name: "a DaemonSet of another API group needs no room", desired: 1, went: "a1",
		cluster: oneCanGo + `KruiseDaemonSet agent on=a1,a2 port=9100`},
}

var markChoices = []choice{
	another("do-not-disrupt", `Deployment marked on=a1,a1 do-not-disrupt`),
	another("safe-to-evict=false", `Deployment marked on=a1,a1 safe-to-evict=false`),
	another("safe-to-evict=on-completion", `Job marked on=a1 safe-to-evict=on-completion`),
	another("an Argo step", `Workflow step on=a1`),
	another("a Spark driver", `SparkApplication driver on=a1`),
	another("a Job", `Job report on=a1`),
	another("a single replica", `Deployment wiki on=a1`),
	another("an emptyDir", `Deployment cache on=a1,a1 scratch`),
	another("a pod with no controller", `Pod debug on=a1`),
	another("a pod that no budget lets go", "Deployment api on=a1,a1\nBudget api max=0"),
	{name: "do-not-disrupt holds the only node that could go", desired: 1, refusal: []string{"/marked-"},
		cluster: oneCanGo + `Deployment marked on=a1 do-not-disrupt`},
	{name: "on-completion holds the only node that could go", desired: 1, refusal: []string{"/marked-"},
		cluster: oneCanGo + `Job marked on=a1 safe-to-evict=on-completion`},
	{name: "safe-to-evict=true covers a pod with no controller", desired: 1, went: "a1", evicted: "debug",
		cluster: oneCanGo + `Pod debug on=a1 safe-to-evict=true`},
	{name: "evict-anyway covers a pod with no controller", desired: 1, settings: []string{"evict-anyway=*/debug-*"},
		went: "a1", evicted: "debug", cluster: oneCanGo + `Pod debug on=a1`},
	{name: "a pod ends within a long grace period", desired: 1, play: func(c *cluster) { c.ending = 5 * time.Minute },
		went: "a1", evicted: "worker", soonest: 5 * time.Minute, latest: 6 * time.Minute,
		cluster: oneCanGo + `Deployment worker on=a1 grace=3600`},
	{name: "a successor never becomes Ready", desired: 1, play: func(c *cluster) { c.workloads[1].traits["crashing"] = "true" },
		refusal: []string{"/api-"}, evicted: "api", fewest: map[string]int{"api": 2}, cluster: oneCanGo + `Deployment api on=a1,a1,a1`},
}

// another is a case in which a workload on the emptiest node makes the rules take the other.
func another(what, workload string) choice {
	return choice{name: "another node goes in place of " + what, desired: 1, went: "a2", evicted: "web", cluster: besideTheEmptiest + workload}
}

const (
	cloudNativePG = threeZones + `
		Cluster db on=a1,b1,c1 apart=node
		Budget db-primary of=db role=primary min=1 owner=Cluster
		Budget db role=replica min=1 owner=Cluster
		Node a2`
	strimzi = threeZones + `
		StrimziPodSet kafka on=a1,b1,c1 apart=node
		Budget kafka min=3 owner=Kafka
		Node a2`
)

var budgetChoices = []choice{
	{name: "CloudNativePG switches over on the cordon", desired: 3, goal: outdated("a1"), play: playCloudNativePG,
		went: "a1", evicted: "db", fewest: map[string]int{"db": 2}, cluster: cloudNativePG},
	{name: "Drain Cleaner acts on the eviction request", desired: 3, goal: outdated("a1"), play: playStrimzi(true),
		went: "a1", evicted: "kafka", fewest: map[string]int{"kafka": 2}, cluster: strimzi},
	{name: "Drain Cleaner denies the request that it acts on", desired: 3, goal: outdated("a1"), play: playStrimzi(false),
		went: "a1", evicted: "kafka", fewest: map[string]int{"kafka": 2}, cluster: strimzi},
	{name: "a budget's operator does nothing", desired: 3, goal: outdated("a1"), refusal: []string{"/kafka-0"}, cluster: strimzi},
	{name: "evict-anyway breaks no budget", desired: 1, settings: []string{"evict-anyway=*/api-*"}, refusal: []string{"/api-"},
		cluster: oneCanGo + "Deployment api on=a1\nBudget api max=0"},
	{name: "AlwaysAllow lets crashing pods go", desired: 1, went: "a1", evicted: "api",
		cluster: oneCanGo + "Deployment api on=a1,a1 crashing\nBudget api min=1 unhealthy=AlwaysAllow"},
}

var goalChoices = []choice{
	{name: "a cordoned node goes first", desired: 2, went: "b1", evicted: "web", cluster: `
		Node a1
		Node a2
		Node b1 cordoned
		Deployment web on=a2,b1,b1`},
	{name: "a dead node goes first", desired: 2, went: "b1", evicted: "web", cluster: `
		Node a1
		Node a2
		Node b1 dead
		Deployment web on=a2,b1,b1 grace=0`},
	{name: "the fullest zone's nodes can't go, and the zones stay level", desired: 4, refusal: []string{"/db-"}, cluster: `
		Node a1
		Node a2
		Node a3
		Node b1
		Node b2
		StatefulSet db on=a1,a2,a3 volume=local`},
	{name: "only some nodes can go", desired: 1, goal: partial, went: "a1", evicted: "web",
		cluster: oneOfThreeCanGo + `Deployment web on=a1,a1`},
	{name: "only some nodes can go, and all must", desired: 1, refusal: []string{"/fixed-0"},
		cluster: oneOfThreeCanGo + `Deployment web on=a1,a1`},
	{name: "at desired 0, pods that have room elsewhere are paced", went: "a1 a2", evicted: "web", fewest: map[string]int{"web": 2},
		cluster: besideTheEmptiest + `Node b1 group=other`},
	{name: "at desired 0, pods that have no room are stranded", went: "a1 a2", evicted: "main web", pending: "main",
		play: impatient, fewest: map[string]int{"web": 2}, cluster: besideTheEmptiest + `
		Node b1 group=other cpu=1
		Deployment main on=a1 cpu=3`},
	{name: "at desired 0, a budget holds", alone: true, refusal: []string{"/web-"}, cluster: besideTheEmptiest + `Budget web max=0`},
	{name: "a budget yields when a schedule takes the last nodes", alone: true, goal: lastNodes, play: impatient,
		went: "a1 a2", pending: "web", cluster: besideTheEmptiest + `Budget web max=0`},
	{name: "a budget holds against a schedule while the cluster has another node", goal: lastNodes, refusal: []string{"/web-"},
		cluster: besideTheEmptiest + "Budget web max=0\nNode b1 group=other"},
}

// impatient is for a case in which pods are meant to stay Pending.
func impatient(c *cluster) { c.patience = 0 }
