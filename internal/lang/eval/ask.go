package eval

// Ask lends an evaluator of a file, for lookups that none of its references makes.
// Each lookup belongs inside [Evaluator.Budgeted].
func Ask(u *Unit, world World, use func(*Evaluator)) { use(newEvaluator(u, world)) }
