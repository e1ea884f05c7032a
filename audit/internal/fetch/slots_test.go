package fetch

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// Most of the list shares one address, as stores on one platform do, and comes first.
func TestAFullAddressIdlesNoWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const workers, perIP, shared, apart = 8, 2, 40, 120
		seats, began := newSlotPool(workers, perIP), time.Now()
		var mu sync.Mutex
		var sites sync.WaitGroup
		busy := map[string]int{}
		count := func(key string, change int) {
			mu.Lock()
			defer mu.Unlock()
			busy[key] += change
			if busy["all"] += change; busy[key] > perIP || busy["all"] > workers {
				t.Errorf("%d on %s and %d in all", busy[key], key, busy["all"])
			}
		}
		for i := range shared + apart {
			seat, err := seats.acquire(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			key := fmt.Sprint(max(0, i-shared+1))
			sites.Go(func() {
				defer seat.release()
				if err := seat.moveTo(t.Context(), key); err != nil {
					t.Error(err)
				}
				count(key, 1)
				time.Sleep(time.Second + time.Duration(rand.New(rand.NewPCG(1, uint64(i))).IntN(100))*time.Millisecond)
				count(key, -1)
			})
		}
		sites.Wait()
		// 160 sites on 8 workers take 21 s; workers that waited for the address would take 36 s.
		if took := time.Since(began); took > 28*time.Second || len(seats.addresses) > 0 {
			t.Errorf("took %v and left %d addresses", took, len(seats.addresses))
		}
	})
}
