"""A plugin's part in exporting a person's data and in deleting their account."""

from treadle.my_account.personal_data import PersonalData, Rows, in_own_projects, personal_data

__all__ = ["PersonalData", "Rows", "in_own_projects", "personal_data"]
