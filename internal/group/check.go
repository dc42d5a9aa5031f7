package group

// Check asks the drain function whether the cluster grants it all that a drain needs.
// Only the command line sends it, so it is no state of the state machine.
const Check Step = "Check"
