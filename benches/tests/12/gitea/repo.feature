Feature: Repositories
  Scenario: Creating a repository
    Given I have logged in at "/user/login" as "alice" using the password "${PASSWORD}"
    When I visit "/repo/create"
    And I fill in "Repository Name" with "box-${RUN}"
    And I click on "Create Repository"
    Then I should be taken to "/alice/box-${RUN}"
    And the page should show a "Quick Guide"
