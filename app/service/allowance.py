"""How much of each table's daily allowance a player has used."""

from typing import Any

from app.engine.money import Amount, format_amount, to_amount
from app.service.transaction import Transaction
from app.store.accounts import Account


def wagered_today(tx: Transaction, account: Account, table: str) -> Amount:
    return to_amount(account.wagered_on_day.get(tx.day, {}).get(table, "0"))


def count_bet(tx: Transaction, account: Account, table: str, bet: Amount) -> None:
    days: dict[str, Any] = account.wagered_on_day
    total = wagered_today(tx, account, table) + bet
    days.setdefault(tx.day, {})[table] = format_amount(total)
    # Two days are kept, because around midnight two replicas' clocks may disagree.
    if len(days) > 2:
        del days[min(day for day in days if day != tx.day)]
    account.save(tx.writes)


def allowances_left(tx: Transaction, account: Account) -> dict[str, str]:
    rebates = {name: tx.published(name).version.table.rebate for name in tx.tables}
    return {
        name: format_amount(rebate.allowance_left(wagered_today(tx, account, name)))
        for name, rebate in rebates.items()
        if rebate
    }
