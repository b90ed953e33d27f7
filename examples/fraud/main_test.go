package main

func Example() {
	main()
	// Output:
	// ring 0: acct-01, acct-02, acct-03
	// alert: ring 1 grew from 2 to 3 accounts with acct-06
	// alert: ring 0 grew from 3 to 6 accounts with acct-04, acct-05, acct-06
	// ring 0: acct-02, acct-03, acct-04, acct-05, acct-06
}
