package connect

// atOnce keeps a fleet's calls within EKS's rate limits, while its unreachable clusters time out together.
const atOnce = 10

// Each does some work for n clusters, several at a time. If then is not nil, it is called for each in order, as its work ends.
func Each(n int, work, then func(i int)) {
	slots, done := make(chan struct{}, atOnce), make([]chan struct{}, n)
	for i := range done {
		done[i] = make(chan struct{})
	}
	go func() {
		for i := range n {
			slots <- struct{}{}
			go func() {
				work(i)
				<-slots
				close(done[i])
			}()
		}
	}()
	for i := range n {
		<-done[i]
		if then != nil {
			then(i)
		}
	}
}
