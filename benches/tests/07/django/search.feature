Feature: User search
  Background:
    Given I visit "/admin/auth/user/"
    And I log in with the username "admin" and the password "${PASSWORD}"

  Scenario: Nobody matches
    When I search for "nobody-at-all"
    Then the page should say "0 results"
    And I should not see "customer01" in the list
