package main

func Example() {
	main()
	// Output:
	// ring 0: acct-01, acct-02, acct-03
	// acct-08 on phone-5: ok
	// acct-06 on phone-2: flagged, ring 1 has 3 accounts
	// acct-04 on laptop-1: flagged, ring 0 has 6 accounts
	// ring 0: acct-01, acct-02, acct-03, acct-04, acct-05, acct-06
}
