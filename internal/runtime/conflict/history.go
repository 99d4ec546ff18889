package conflict

// A record is an access, and a link in the history of its scalar.
//
// A history needs few records. Of two like accesses, an iteration yet to come that may run beside
// either may run beside the first if those two are unordered, and beside the second if they are not.
// So one record stands for all like accesses, and one more for those with any other detail.
type record struct {
	site *Site
	by   iteration
	// route and detail are as given to Watcher.Access.
	route, detail uint64
	// releases counts the atomic updates before it.
	releases uint64
	// superseded marks that one more record.
	superseded bool
	next       *record
}

// crowded is the length at which a history takes no new routes. Many pointers to one element would
// otherwise make each access slow, and a launch never runs in parallel if it writes through such overlap.
const crowded = 16

// add returns a record that conflicts with access, or else makes access part of the history that starts at first.
func (first *record) add(access *record, spare *spareRecords) (conflicting *record) {
	var latest, superseded *record
	length, knownRoute := 0, false
	for r := first; r != nil; r = r.next {
		if length++; r.route != access.route {
			continue
		}
		knownRoute = true
		if !commute(r, access) && r.unorderedBy() != nil {
			return r
		}
		if alike := r.site.alike(access.site); alike && r.superseded {
			superseded = r
		} else if alike {
			latest = r
		}
	}
	switch {
	case latest == nil:
		if knownRoute || length < crowded {
			spare.insertAfter(first).set(access, false)
		}
	case latest.detail != access.detail:
		if superseded == nil {
			superseded = spare.insertAfter(first)
		}
		superseded.set(latest, true)
		latest.set(access, false)
	case latest.unorderedBy() == nil:
		latest.set(access, false)
	}
	return nil
}

// spareRecords is a list of records to reuse.
type spareRecords struct{ first *record }

func (spare *spareRecords) insertAfter(r *record) *record {
	if spare.first == nil {
		spare.first = new(record)
	}
	inserted := spare.first
	spare.first, inserted.next, r.next = inserted.next, r.next, inserted
	return inserted
}

// takeBack empties the history that starts at first.
func (spare *spareRecords) takeBack(first *record) {
	for r := first.next; r != nil; {
		next := r.next
		*r, spare.first = record{next: spare.first}, r
		r = next
	}
	*first = record{}
}

func (r *record) set(to *record, superseded bool) {
	r.site, r.by, r.route, r.detail, r.releases, r.superseded = to.site, to.by, to.route, to.detail, to.releases, superseded
}
