use modnim_solver::Budget;
use modnim_solver::one_heap::{Rules, Table};

use crate::{amounts, code};

fn first(mut table: Table, len: usize) -> Vec<u32> {
    table.extend_to(len as u64 - 1, &Budget::default()).unwrap();
    table.values()[..len].to_vec()
}

#[test]
fn small_tables_are_as_worked_from_the_rules() {
    let take = Rules::Subtraction(amounts(&[1, 2]));
    assert_eq!(first(Table::grundy(take.clone()), 5), [0, 1, 2, 0, 1]);
    assert_eq!(first(Table::misere(take).unwrap(), 5), [1, 0, 1, 1, 0]);
    let all_but = Rules::AllBut(amounts(&[1]));
    assert_eq!(first(Table::grundy(all_but), 6), [0, 0, 1, 1, 2, 2]);
    assert_eq!(first(Table::grundy(code("0.77")), 7), [0, 1, 2, 3, 1, 4, 3]);
    assert!(Table::misere(code("0.77")).is_none());
}
