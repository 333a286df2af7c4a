from functools import cached_property

from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.urls import path
from django.utils import timezone

from ledger.actors.commands import add_agent, change_member, issue_token, may_speak_as, revoke_token
from ledger.actors.forms import (
    AgentForm,
    InvitationForm,
    MemberForm,
    RevokeForm,
    TokenForm,
    WithdrawInvitationForm,
)
from ledger.actors.invitations import invite, open_invitations, withdraw_invitation
from ledger.actors.models import Actor, ActorKind, Role
from ledger.actors.queries import members
from ledger.models import find
from ledger.pages import Context, Menu, ProjectPage, add_navigation


class MembersPage(ProjectPage):
    template = "actors/members.html"
    section = "members"

    @property
    def people(self) -> QuerySet[Actor]:
        return members(self.project).filter(kind=ActorKind.HUMAN, active=True)

    def context(self) -> Context:
        in_date = Q(tokens__expires_at=None) | Q(tokens__expires_at__gt=timezone.now())
        live = Count("tokens", filter=Q(tokens__revoked_at=None) & in_date)
        mine = {"operator": self.caller.actor}
        return {
            "members": members(self.project).annotate(live_tokens=live),
            "invitations": open_invitations(self.project),
            "invitation_form": self.form(InvitationForm),
            "agent_form": self.form(AgentForm, people=self.people, initial=mine),
        }

    def on_invite(self) -> HttpResponse:
        typed = self.posted(InvitationForm).cleaned_data
        link = invite(caller=self.caller, **typed)
        self.posted_forms.clear()
        return self.render(link=link, invited=typed["name"])

    def on_withdraw_invitation(self) -> HttpResponse:
        named = self.posted(WithdrawInvitationForm).cleaned_data["invitation"]
        invitation = find(open_invitations(self.project), str(named), pk=named)
        withdraw_invitation(caller=self.caller, invitation=invitation)
        return self.done(f"Withdrew the invitation of {invitation.name}.")

    def on_add_agent(self) -> HttpResponse:
        typed = self.posted(AgentForm, people=self.people).cleaned_data
        agent = add_agent(caller=self.caller, **typed)
        return self.done(f"Added {agent}. It needs a token.", self.url("member", member=agent.pk))


class MemberPage(ProjectPage):
    template = "actors/member.html"
    section = "members"

    @cached_property
    def member(self) -> Actor:
        return find(members(self.project), str(self.kwargs["member"]), pk=self.kwargs["member"])

    def context(self) -> Context:
        member, me = self.member, self.caller.actor
        looks_after = me.holds(Role.MAINTAINER) or me.pk in (member.pk, member.operator_id)
        present = {"role": member.role, "active": member.active}
        return {
            "member": member,
            "looks_after": looks_after,
            "may_issue": may_speak_as(me, member),
            "tokens": member.tokens.order_by("-created_at"),
            "member_form": self.form(MemberForm, initial=present),
            "token_form": self.form(TokenForm),
        }

    def on_change(self) -> HttpResponse:
        typed = self.posted(MemberForm).cleaned_data
        member = change_member(caller=self.caller, member=self.member, **typed)
        left = member == self.caller.actor and not member.active
        return self.done(f"Saved {member}.", "/" if left else "")

    def on_issue_token(self) -> HttpResponse:
        typed = self.posted(TokenForm).cleaned_data
        secret = issue_token(caller=self.caller, actor=self.member, **typed)
        self.posted_forms.clear()
        # Shown in this reply, since a redirect would have to store the secret on the way.
        return self.render(secret=secret)

    def on_revoke_token(self) -> HttpResponse:
        named = self.posted(RevokeForm).cleaned_data["token"]
        token = find(self.member.tokens.all(), str(named), pk=named)
        revoke_token(caller=self.caller, token=token)
        return self.done(f"Revoked the token that ends in {token.ending}.")


add_navigation("Members", "members", order=80, menu=Menu.PROJECT)

urlpatterns = [
    path("members/", MembersPage.as_view(), name="members"),
    path("members/<uuid:member>/", MemberPage.as_view(), name="member"),
]
